#pragma once

// How the values of a map's operands become the arguments of its function.

#include <wherry/soa/detail/operands.hpp>

namespace wherry::detail {

template <std::size_t I>
struct ValueArgument {
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& of(const Values& values) {
    return *item<I>(values);
  }
};

template <std::size_t first, class Columns>
struct RowArgument;
template <std::size_t first, std::size_t... I>
struct RowArgument<first, std::index_sequence<I...>> {
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static auto of(const Values& values) {
    return Row<std::remove_reference_t<decltype(*item<first + I>(values))>...>(
        FromCells{}, *item<first + I>(values)...);
  }
};

/// Types are deduced here and in its callers, since nvcc 12.0 loses the packs that would spell
/// them.
template <class... Outputs, class Result>
KOKKOS_FORCEINLINE_FUNCTION auto split_into(const Result& result) {
  return Split<Result, Outputs...>::of(result);
}

template <class... Arguments>
struct Signature {
  template <class... Values>
  using Pointers = List<const Values*...>;

  template <class F, class... Values>
  using Invocation =
      std::invoke_result<const F&, decltype(Arguments::of(std::declval<Pointers<Values...>>()))...>;

  /// Copies, made before any output is written: the function may return references to its inputs.
  template <class... Outputs, class F, class... Values>
  KOKKOS_FORCEINLINE_FUNCTION static auto results(const F& f, const Values&... values) {
    const Pointers<Values...> all{{&values}...};
    return split_into<Outputs...>(f(Arguments::of(all)...));
  }

  /// A twin, so that nvcc warns of a function that is not for the device only where it may run
  /// there.
  template <class... Outputs, class F, class... Values>
  static auto results_on_host(const F& f, const Values&... values) {
    return split_into<Outputs...>(f(Arguments::of(Pointers<Values...>{{&values}...})...));
  }
};

template <std::size_t... I>
Signature<ValueArgument<I>...> one_for_each_column(std::index_sequence<I...> /*operands*/);

/// One argument for each input, with a `Row` for an SoA.
template <class Found, std::size_t next, class... Inputs>
struct OneForEachInput {
  using type = Found;
};
template <class Input, class = void>
struct ArgumentFor {
  static constexpr std::size_t operands = 1;
  template <std::size_t first>
  using type = ValueArgument<first>;
};
template <class Input>
struct ArgumentFor<Input, std::enable_if_t<has_columns<Input>>> {
  static constexpr std::size_t operands = Input::column_count;
  template <std::size_t first>
  using type = RowArgument<first, ColumnIndices<Input>>;
};
template <class... Found, std::size_t next, class Input, class... Rest>
struct OneForEachInput<Signature<Found...>, next, Input, Rest...>
    : OneForEachInput<Signature<Found..., typename ArgumentFor<Input>::template type<next>>,
                      next + ArgumentFor<Input>::operands, Rest...> {};

template <class Invocation, class = void>
struct ResultOrNone {
  static constexpr bool exists = false;
  using type = int;
};
template <class Invocation>
struct ResultOrNone<Invocation, std::void_t<typename Invocation::type>> {
  static constexpr bool exists = true;
  using type = std::decay_t<typename Invocation::type>;
};

/// How `F` is called on these inputs, and what it returns.
template <class F, class Givens, class... Inputs>
struct MappedFunction;

template <class F, class... Givens, class... Inputs>
struct MappedFunction<F, std::tuple<Givens...>, Inputs...> {
  template <class Way>
  using ResultBy =
      ResultOrNone<typename Way::template Invocation<F, typename Givens::Kind::value_type...>>;
  using ByInput = typename OneForEachInput<Signature<>, 0, Inputs...>::type;
  using ByColumn = decltype(one_for_each_column(std::index_sequence_for<Givens...>{}));

  // A generic function cannot be asked twice, so a lone column comes as its value first.
  static constexpr bool has_wide_soa = sizeof...(Givens) > sizeof...(Inputs);
  using First = std::conditional_t<has_wide_soa, ByInput, ByColumn>;
  using Second = std::conditional_t<has_wide_soa, ByColumn, ByInput>;
  using Call = std::conditional_t<ResultBy<First>::exists, First, Second>;
  using Returned = typename ResultBy<Call>::type;
  using Result = std::conditional_t<std::is_void_v<Returned>, int, Returned>;

  static_assert(std::is_class_v<F>, "wherry::map: the function must be a functor or a lambda");
  static_assert(ResultBy<Call>::exists,
                "wherry::map: the function must take one element of each input, and be const");
  static_assert(!std::is_void_v<Returned>, "wherry::map: the function must return its results");
  static_assert(are_plain_data<FieldsOf<Result>>,
                "wherry::map: each result must be trivially copyable and no pointer, since it is "
                "stored in an array");
  static constexpr bool is_valid = std::is_class_v<F> && ResultBy<Call>::exists &&
                                   !std::is_void_v<Returned> && are_plain_data<FieldsOf<Result>>;
};

}  // namespace wherry::detail
