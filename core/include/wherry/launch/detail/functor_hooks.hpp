#pragma once

// The optional members of a reducing functor: `value_type`, `init`, `join` and `final`.

#include <type_traits>
#include <utility>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

template <class, template <class...> class Expression, class... Args>
inline constexpr bool detect = false;
template <template <class...> class Expression, class... Args>
inline constexpr bool detect<std::void_t<Expression<Args...>>, Expression, Args...> = true;

template <template <class...> class Expression, class... Args>
inline constexpr bool is_valid = detect<void, Expression, Args...>;

template <class F, class... Args>
using InitCall = decltype(std::declval<const F&>().init(std::declval<Args>()...));
template <class F, class... Args>
using JoinCall = decltype(std::declval<const F&>().join(std::declval<Args>()...));
template <class F, class... Args>
using FinalCall = decltype(std::declval<const F&>().final(std::declval<Args>()...));

/// Whether the hook exists in the form that takes the tag, which must not be void.
template <template <class...> class Hook, class F, class Tag, class... Args>
inline constexpr bool has_tagged_hook = !std::is_void_v<Tag> && is_valid<Hook, F, Tag, Args...>;

template <template <class...> class Hook, class F, class Tag, class... Args>
inline constexpr bool has_hook =
    has_tagged_hook<Hook, F, Tag, Args...> || is_valid<Hook, F, Args...>;

/// How a kernel receives a value: `T&`, or `T*` for the array `T[]`.
template <class Value>
using Accumulator = std::conditional_t<std::is_array_v<Value>, std::remove_extent_t<Value>*,
                                       std::add_lvalue_reference_t<Value>>;

template <class F, class Tag, class Value>
inline constexpr bool has_init_or_final = has_hook<InitCall, F, Tag, Accumulator<Value>> ||
                                          has_hook<FinalCall, F, Tag, Accumulator<Value>>;

/// The functor's `value_type`, or else `Fallback`.
template <class F, class Fallback, class = void>
struct DeclaredValue {
  using type = Fallback;
};
template <class F, class Fallback>
struct DeclaredValue<F, Fallback, std::void_t<typename F::value_type>> {
  using type = typename F::value_type;
};

/// The type that a functor's one hook of this kind takes, or void.
template <class F, class T, class... Rest>
T hook_value(void (F::*)(T&, Rest...) const);
template <class T, class... Rest>
T hook_value(void (*)(T&, Rest...));

template <class F, class = void>
struct FinalValue {
  using type = void;
};
template <class F>
struct FinalValue<F, std::void_t<decltype(hook_value(&F::final))>> {
  using type = decltype(hook_value(&F::final));
};

template <class F, class = void>
struct HookValue : FinalValue<F> {};
template <class F>
struct HookValue<F, std::void_t<decltype(hook_value(&F::init))>> {
  using type = decltype(hook_value(&F::init));
};

template <class F, class = void>
struct JoinValue : HookValue<F> {};
template <class F>
struct JoinValue<F, std::void_t<decltype(hook_value(&F::join))>> {
  using type = std::remove_cv_t<decltype(hook_value(&F::join))>;
};

/// The value type of a functor that is launched without a result, or void if nothing tells it.
template <class F>
using OwnValue = typename DeclaredValue<F, typename JoinValue<F>::type>::type;

}  // namespace wherry::detail
