#pragma once

#include <tuple>
#include <wherry/soa/detail/reduce_kernel.hpp>
#include <wherry/soa/detail/signature.hpp>
#include <wherry/soa/detail/viewed.hpp>

namespace wherry {
namespace detail {

template <class Mapped, class Where, class... Reducers, class F, class... Inputs>
void reduce_operands(const Where& where, const Label& label, const std::tuple<Reducers...>& given,
                     const F& f, const Inputs&... inputs) {
  static_assert((Inputs::has_shape || ...),
                "wherry::map_reduce: at least one input must be an array or indices(n)");
  using Parts = Split<typename Mapped::Result, typename std::decay_t<Reducers>::value_type...>;
  static_assert(Parts::counts_agree && Parts::types_agree,
                "wherry::map_reduce: there must be one reducer for each result of the function, "
                "to whose value_type it converts");
  if constexpr (Parts::counts_agree && Parts::types_agree) {
    constexpr int rank = common_rank<Inputs...>;
    const Operand operands[] = {inputs.operand...};
    MapCall call(label, operands, sizeof...(Inputs), sizeof...(Inputs), rank);
    const auto combined = [&](const auto&... each) {
      return combine(order_free(each, call.points() > 0)...);
    };
    const auto regions = [&](const auto&... each) {
      return std::array{result_region(label, each)...};
    };
    using Reducer = decltype(std::apply(combined, given));
    const Reducer reducer = std::apply(combined, given);
    using Kinds = List<typename Inputs::Kind...>;
    using Kernels = ReduceKernels<typename Mapped::Call, rank, Kinds, Reducer>;
    const Kinds kinds{{inputs.kind}...};
    note_views(call, kinds);
    run_launch(where, label, Range{0, call.points()}, f,
               MapReducePattern<Kernels, Reducer, Kinds, std::decay_t<Reducers>...>{
                   {{}, std::apply(regions, given), sizeof(typename Reducer::value_type)},
                   call,
                   reducer,
                   kinds});
  }
}

template <class Reducers>
inline constexpr bool are_reducers = false;
template <class... Reducers>
inline constexpr bool are_reducers<std::tuple<Reducers...>> = sizeof...(Reducers) > 0 &&
                                                              (is_reducer<std::decay_t<Reducers>> &&
                                                               ...);

template <class Where, class Reducers, class F, class... Inputs>
void reduce_mapped(const Where& where, const Label& label, const Reducers& reducers, const F& f,
                   const Inputs&... inputs) {
  auto given = std::tuple_cat(input_operands(inputs)...);
  using Mapped = MappedFunction<F, decltype(given), Inputs...>;
  static_assert(are_reducers<Reducers>,
                "wherry::map_reduce: give a std::tuple of Kokkos reducers, as in "
                "std::tuple{Kokkos::Sum<double>(sum)}");
  if constexpr (Mapped::is_valid && are_reducers<Reducers>) {
    std::apply(
        [&](const auto&... each) { reduce_operands<Mapped>(where, label, reducers, f, each...); },
        given);
  }
}

}  // namespace detail

/// Joins each result of `f` into the Kokkos reducer at its position, in one pass that stores
/// nothing. The inputs are those of `map`.
template <class Where, class Reducers, class F, class... Inputs,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void map_reduce(const Where& where, const detail::Label& label, const Reducers& reducers,
                const F& f, const Inputs&... inputs) {
  detail::reduce_mapped(where, label, reducers, f, inputs...);
}

template <class Reducers, class F, class... Inputs>
void map_reduce(const detail::Label& label, const Reducers& reducers, const F& f,
                const Inputs&... inputs) {
  detail::reduce_mapped(detail::Anywhere{}, label, reducers, f, inputs...);
}

}  // namespace wherry
