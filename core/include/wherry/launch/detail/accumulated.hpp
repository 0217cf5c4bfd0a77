#pragma once

// Finds the type that a functor accumulates, which need not be that of its result.

#include <complex>
#include <tuple>
#include <wherry/launch/detail/functor_hooks.hpp>

namespace wherry::detail {

/// `Expression<Args...>`, or void where that is no type.
template <template <class...> class Expression, class Void, class... Args>
struct OrVoidOf {
  using type = void;
};
template <template <class...> class Expression, class... Args>
struct OrVoidOf<Expression, std::void_t<Expression<Args...>>, Args...> {
  using type = Expression<Args...>;
};
template <template <class...> class Expression, class... Args>
using OrVoid = typename OrVoidOf<Expression, void, Args...>::type;

template <class F>
using DeclaredValue = typename F::value_type;

template <class F, class Result, class... Parameters>
std::tuple<Parameters...>* parameters_of(Result (F::*)(Parameters...) const);

/// Of a call operator that is neither overloaded nor a template.
template <class F>
using CallParameters = std::remove_pointer_t<decltype(parameters_of(&F::operator()))>;

/// What such an operator accumulates in the parameter that has `after` others behind it.
template <class F, std::size_t after, class Parameters = OrVoid<CallParameters, F>, class = void>
struct ParameterValue {
  using type = void;
};
template <class F, std::size_t after, class... Parameters>
struct ParameterValue<F, after, std::tuple<Parameters...>,
                      std::enable_if_t<(sizeof...(Parameters) > after + 1)>> {
  using Given = std::tuple_element_t<sizeof...(Parameters) - 1 - after, std::tuple<Parameters...>>;
  using Object = std::remove_pointer_t<std::remove_reference_t<Given>>;
  static_assert(!std::is_same_v<Object, Given> && !std::is_const_v<Object>,
                "wherry: a functor must take what it accumulates as a reference that is not const");
  using Element = std::remove_cv_t<Object>;
  using type = std::conditional_t<std::is_pointer_v<Given>, Element[],
                                  std::remove_cv_t<std::remove_reference_t<Given>>>;
};

/// Each picks, from a member's overloads, the one for `Tag`, and gives the type of its value.
template <class Tag>
struct Overload {
  template <class F, class T, class... Rest>
  static T hook(void (F::*)(Tag, T&, Rest...) const);
  template <class F, class T, class... Rest>
  static T hook(void (F::*)(const Tag&, T&, Rest...) const);
  template <class T, class... Rest>
  static T hook(void (*)(Tag, T&, Rest...));
  template <class T, class... Rest>
  static T hook(void (*)(const Tag&, T&, Rest...));

  template <class F, class Index, class T, class Flag>
  static T scan(void (F::*)(Tag, Index, T&, Flag) const);
  template <class F, class Index, class T, class Flag>
  static T scan(void (F::*)(const Tag&, Index, T&, Flag) const);
};
template <>
struct Overload<void> {
  template <class F, class T>
  static T hook(void (F::*)(T&) const);
  template <class F, class T>
  static T hook(void (F::*)(T&, const T&) const);
  template <class T>
  static T hook(void (*)(T&));
  template <class T>
  static T hook(void (*)(T&, const T&));

  template <class F, class Index, class T>
  static T scan(void (F::*)(Index, T&, bool) const);
  template <class F, class Index, class T>
  static T scan(void (F::*)(Index, T&, const bool&) const);
};

template <class F, class Tag>
using JoinValue = std::remove_cv_t<decltype(Overload<Tag>::hook(&F::join))>;
template <class F, class Tag>
using InitValue = std::remove_cv_t<decltype(Overload<Tag>::hook(&F::init))>;
template <class F, class Tag>
using FinalValue = std::remove_cv_t<decltype(Overload<Tag>::hook(&F::final))>;
template <class F, class Tag>
using ScanValue = decltype(Overload<Tag>::scan(&F::operator()));

/// Whether the functor takes a `Value` between these arguments. Where those before are unknown, as
/// void, any type may do.
template <class F, class Tag, class Before, class Value, class... After>
struct Takes : std::true_type {};
template <class F, class Tag, class... Before, class Value, class... After>
struct Takes<F, Tag, Types<Before...>, Value, After...>
    : std::bool_constant<is_callable<F, Tag, Before..., Accumulator<Value>, After...>> {};

template <class T, class Fallback>
using OrElse = std::conditional_t<std::is_void_v<T>, Fallback, T>;

/// The type that a functor's hooks take, or void.
template <class F, class Tag>
using HookValue = OrElse<OrVoid<JoinValue, F, Tag>,
                         OrElse<OrVoid<InitValue, F, Tag>, OrVoid<FinalValue, F, Tag>>>;

template <class T>
struct Found {
  using type = T;
};

template <class F, class Tag, class Indices, class... After>
struct ValueSearch {
  struct Unrelated {};
  using Numbers = Types<bool, char, signed char, unsigned char, short, unsigned short, int,
                        unsigned, long, unsigned long, long long, unsigned long long, float, double,
                        long double, std::complex<float>, std::complex<double>,
                        Kokkos::complex<float>, Kokkos::complex<double>>;

  template <class Next, class... Rest>
  static auto first_taken(Types<Next, Rest...> /*candidates*/) {
    if constexpr (std::conjunction_v<std::negation<std::is_void<Next>>,
                                     Takes<F, Tag, Indices, Next, After...>>) {
      return Found<Next>{};
    } else if constexpr (sizeof...(Rest) > 0) {
      return first_taken(Types<Rest...>{});
    } else {
      return Found<void>{};
    }
  }

  struct IsTemplate : Takes<F, Tag, Indices, Unrelated, After...> {};

  template <class Result>
  static auto among_overloads() {
    // A template would take the result's type too, and then miss its own hooks.
    using Hooked = HookValue<F, Tag>;
    constexpr bool goes_by_hooks =
        std::conjunction_v<std::negation<std::is_same<Hooked, Result>>,
                           std::is_constructible<Result, Hooked>, IsTemplate>;
    using Named = decltype(first_taken(Types<std::conditional_t<goes_by_hooks, void, Result>,
                                             Hooked, OrVoid<ScanValue, F, Tag>>{}));
    if constexpr (!std::is_void_v<typename Named::type>) {
      return Named{};
    } else if constexpr (IsTemplate::value) {
      return Found<void>{};  // a template takes any number too
    } else {
      return first_taken(Numbers{});
    }
  }

  template <class Result>
  static auto find() {
    using Taken = typename ParameterValue<F, sizeof...(After)>::type;
    using Hooked = HookValue<F, Tag>;
    static_assert(
        !std::is_arithmetic_v<Taken> || !std::is_arithmetic_v<Hooked> ||
            std::is_same_v<Taken, Hooked>,
        "wherry: a functor's join, init and final must take the type that it accumulates");
    if constexpr (is_valid<DeclaredValue, F>) {
      return Found<DeclaredValue<F>>{};
    } else if constexpr (is_valid<CallParameters, F>) {
      return Found<Taken>{};
    } else {
      return among_overloads<Result>();
    }
  }
};

/// What a functor accumulates, as `T` or `T[]`, when it is called with `Indices` and then `After`.
/// Where it does not tell, that is `Result`, which is void for a launch without one.
template <class F, class Tag, class Indices, class Result, class... After>
using Accumulated =
    OrElse<typename decltype(ValueSearch<F, Tag, Indices, After...>::template find<Result>())::type,
           Result>;

}  // namespace wherry::detail
