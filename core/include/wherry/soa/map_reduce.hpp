#pragma once

#include <tuple>
#include <wherry/soa/detail/reduce_kernel.hpp>
#include <wherry/soa/detail/signature.hpp>
#include <wherry/soa/detail/viewed.hpp>

namespace wherry {
namespace detail {

/// An Array with no reducer takes a sum.
template <class Result>
auto reducer_for([[maybe_unused]] const Result& result, [[maybe_unused]] bool has_terms) {
  if constexpr (is_array<Result>) {
    return Adding<typename Result::value_type>{};
  } else {
    return order_free(result, has_terms);
  }
}

template <class Mapped>
struct MapReduce {
  template <class Where, class... Inputs, class F, class... Results>
  static void start(const Where& where, const Label& label, const std::tuple<Inputs...>& inputs,
                    const F& f, const Results&... results) {
    static_assert((Inputs::has_shape || ...),
                  "wherry::map_reduce: at least one input must be an array or indices(n)");
    using Parts = Split<typename Mapped::Result, typename Results::value_type...>;
    static_assert(Parts::counts_agree && Parts::types_agree,
                  "wherry::map_reduce: there must be one reducer for each result of the function, "
                  "to whose value_type it converts");
    if constexpr (Parts::counts_agree && Parts::types_agree)
      run(where, label, inputs, std::index_sequence_for<Inputs...>{}, f, results...);
  }

 private:
  template <class Where, class... Inputs, std::size_t... in, class F, class... Results>
  static void run(const Where& where, const Label& label, const std::tuple<Inputs...>& inputs,
                  std::index_sequence<in...> /*numbers*/, const F& f, const Results&... results) {
    constexpr int rank = common_rank<Inputs...>;
    const Operand operands[] = {std::get<in>(inputs).operand...};
    MapCall call(label, operands, sizeof...(Inputs), sizeof...(Inputs), rank);
    using Reducer = decltype(combine(reducer_for(results, true)...));
    const Reducer reducer = combine(reducer_for(results, call.points() > 0)...);
    using Kinds = List<typename Inputs::Kind...>;
    using Kernels = ReduceKernels<typename Mapped::Call, rank, Kinds, Reducer>;
    const Kinds kinds{{std::get<in>(inputs).kind}...};
    note_views(call, kinds);
    run_launch(where, label, Range{0, call.points()}, f,
               MapReducePattern<Kernels, Reducer, Kinds, Results...>{
                   {{}, {result_slot(label, results)...}}, call, reducer, kinds});
  }
};

template <class Reducers>
inline constexpr bool are_reducers = false;
template <class... Results>
inline constexpr bool are_reducers<std::tuple<Results...>> =
    sizeof...(Results) > 0 &&
    ((is_reducer<std::decay_t<Results>> || is_array<std::decay_t<Results>>)&&...);

template <class Where, class Reducers, class F, class... Inputs>
void reduce_mapped(const Where& where, const Label& label, const Reducers& reducers, const F& f,
                   const Inputs&... inputs) {
  auto given = std::tuple_cat(input_operands(inputs)...);
  using Mapped = MappedFunction<F, decltype(given), Inputs...>;
  static_assert(are_reducers<Reducers>,
                "wherry::map_reduce: give a std::tuple of Kokkos reducers or Arrays, as in "
                "std::tuple{Kokkos::Sum<double>(sum)}");
  if constexpr (Mapped::is_valid && are_reducers<Reducers>) {
    std::apply(
        [&](const auto&... each) {
          start_or_record<MapReduce<Mapped>>(where, label, given, f, each...);
        },
        reducers);
  }
}

}  // namespace detail

/// @addtogroup maps
/// @{

/// Applies a function to each element of the inputs, and reduces the results in the same pass.
///
/// The results are combined in no fixed order. Empty inputs give each reducer's identity.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param reducers A `std::tuple` with one entry for each value that `f` returns. An entry is a
///   Kokkos reducer, the result of into(), or an Array, which receives the sum.
/// @param f A function as for map().
/// @param inputs The inputs, as for map().
/// @throws ShapeError if the shapes of the inputs cannot be broadcast together.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet maps_test.cpp Square
/// @snippet maps_test.cpp map_reduce
template <class Where, class Reducers, class F, class... Inputs,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void map_reduce(const Where& where, const Label& label, const Reducers& reducers, const F& f,
                const Inputs&... inputs) {
  detail::reduce_mapped(where, label, reducers, f, inputs...);
}

/// Applies a function to each element and reduces the results, on the default space.
///
/// It is otherwise like the overload above.
template <class Reducers, class F, class... Inputs>
void map_reduce(const Label& label, const Reducers& reducers, const F& f, const Inputs&... inputs) {
  detail::reduce_mapped(detail::Anywhere{}, label, reducers, f, inputs...);
}

/// @}

}  // namespace wherry
