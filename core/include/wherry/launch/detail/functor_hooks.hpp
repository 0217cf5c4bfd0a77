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

/// As in Kokkos, a tagged launch sees only the hooks that take its tag.
template <template <class...> class Hook, class F, class Tag, class... Args>
inline constexpr bool has_hook =
    std::is_void_v<Tag> ? is_valid<Hook, F, Args...> : is_valid<Hook, F, Tag, Args...>;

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

/// Picks, from a hook's overloads, the one for `Tag`, and gives the type of its value.
template <class Tag>
struct HookSignature {
  template <class F, class T, class... Rest>
  static T value(void (F::*)(Tag, T&, Rest...) const);
  template <class F, class T, class... Rest>
  static T value(void (F::*)(const Tag&, T&, Rest...) const);
  template <class T, class... Rest>
  static T value(void (*)(Tag, T&, Rest...));
  template <class T, class... Rest>
  static T value(void (*)(const Tag&, T&, Rest...));
};
template <>
struct HookSignature<void> {
  template <class F, class T>
  static T value(void (F::*)(T&) const);
  template <class F, class T>
  static T value(void (F::*)(T&, const T&) const);
  template <class T>
  static T value(void (*)(T&));
  template <class T>
  static T value(void (*)(T&, const T&));
};

template <class F, class Tag, class = void>
struct FinalValue {
  using type = void;
};
template <class F, class Tag>
struct FinalValue<F, Tag, std::void_t<decltype(HookSignature<Tag>::value(&F::final))>> {
  using type = decltype(HookSignature<Tag>::value(&F::final));
};

template <class F, class Tag, class = void>
struct JoinValue : FinalValue<F, Tag> {};
template <class F, class Tag>
struct JoinValue<F, Tag, std::void_t<decltype(HookSignature<Tag>::value(&F::join))>> {
  using type = std::remove_cv_t<decltype(HookSignature<Tag>::value(&F::join))>;
};

/// The value type of a functor that is launched without a result, or void if nothing tells it.
template <class F, class Tag>
using OwnValue = typename DeclaredValue<F, typename JoinValue<F, Tag>::type>::type;

template <class F, class Index, class T, class Flag>
T scanned_value(void (F::*)(Index, T&, Flag) const);

template <class F, class Tag, class = void>
struct ScanValueOf {
  using type = OwnValue<F, Tag>;
};
template <class F>
struct ScanValueOf<F, void, std::void_t<decltype(scanned_value(&F::operator()))>> {
  using type = decltype(scanned_value(&F::operator()));
};

/// The same for a scan, whose untagged call operator tells it too.
template <class F, class Tag>
using ScanValue = typename ScanValueOf<F, Tag>::type;

/// Whether a `const F` can be called with the tag, if there is one, and `Args`.
template <class F, class Tag, class... Args>
inline constexpr bool is_callable = std::is_invocable_v<const F&, Tag, Args...>;
template <class F, class... Args>
inline constexpr bool is_callable<F, void, Args...> = std::is_invocable_v<const F&, Args...>;

}  // namespace wherry::detail
