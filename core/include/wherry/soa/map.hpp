#pragma once

#include <tuple>
#include <wherry/soa/detail/map_kernel.hpp>
#include <wherry/soa/detail/signature.hpp>
#include <wherry/soa/detail/unchanged.hpp>
#include <wherry/soa/detail/viewed.hpp>

namespace wherry {
namespace detail {

template <class Mapped, class Where, class F, std::size_t... in, class... Inputs, class... Outputs>
void map_operands(const Where& where, const Label& label, const char* function, const F& f,
                  const std::tuple<Inputs...>& inputs, std::index_sequence<in...> /*numbers*/,
                  const Outputs&... outputs) {
  using Parts = Split<typename Mapped::Result, typename Outputs::Kind::value_type...>;
  static_assert(Parts::counts_agree,
                "wherry::map_into: there must be one output for each result of the function");
  static_assert(Parts::types_agree,
                "wherry::map_into: each result must convert to the element type of its output");
  if constexpr (Parts::counts_agree && Parts::types_agree) {
    constexpr int rank = common_rank<Inputs..., Outputs...>;
    const Operand operands[] = {std::get<in>(inputs).operand..., outputs.operand...};
    MapCall call(label, operands, sizeof...(Inputs), std::size(operands), rank);
    using Kinds = List<typename Inputs::Kind...>;
    using Kernels = MapKernels<typename Mapped::Call, rank, Kinds, List<typename Outputs::Kind...>>;
    const Kinds kinds{{std::get<in>(inputs).kind}...};
    if constexpr (!only_moves_values<F>) note_views(call, kinds);
    run_launch(where, label, Range{0, call.points()}, f,
               MapPattern<Kernels, Kinds>{{}, function, call, kinds});
  }
}

template <class Mapped, class Where, class F, class... Inputs, class... Outputs>
void map_operands(const Where& where, const Label& label, const char* function, const F& f,
                  const std::tuple<Inputs...>& inputs, const std::tuple<Outputs...>& outputs) {
  const auto start = [&](const Outputs&... each) {
    constexpr std::index_sequence_for<Inputs...> numbers;
    if (!is_recording())
      return map_operands<Mapped>(where, label, function, f, inputs, numbers, each...);
    record(label, [=](const Label& as) {
      map_operands<Mapped>(where, as, function, f, inputs, numbers, each...);
    });
  };
  std::apply(start, outputs);
}

template <class Where, class Outputs, class F, class... Inputs>
void map_to_given(const Where& where, const Label& label, const Outputs& outputs, const F& f,
                  const Inputs&... inputs) {
  auto given = std::tuple_cat(input_operands(inputs)...);
  using Mapped = MappedFunction<F, decltype(given), Inputs...>;
  static_assert(is_std_tuple<Outputs> || has_columns<Outputs>,
                "wherry::map_into: the outputs must be a std::tie of sources, or an SoA");
  if constexpr (Mapped::is_valid && has_columns<Outputs>) {
    map_operands<Mapped>(where, label, "map_into", f, given, output_operands(outputs));
  } else if constexpr (Mapped::is_valid && is_std_tuple<Outputs>) {
    const auto spread = [](auto&... each) { return std::tuple_cat(output_operands(each)...); };
    map_operands<Mapped>(where, label, "map_into", f, given, std::apply(spread, outputs));
  }
}

/// What holds new results: an SoA of the fields of a record, or an Array of whole values.
template <class Whole, int rank, class Layout, class Parts = FieldsOf<Whole>>
struct Holder;
template <class Whole, int rank, class Layout, class Indices, class... Parts>
struct Holder<Whole, rank, Layout, Items<Indices, Parts...>> {
  using array = Array<typename PointersTo<Element<Whole>, rank>::type, Layout>;
  using best =
      std::conditional_t<Fields<Whole>::is_record, SoAOf<rank, Layout, Element<Parts>...>, array>;
};

template <class Results, std::size_t... d>
Results results_like(const Label& label, const Region& shape, std::index_sequence<d...> /*all*/) {
  return Results(label.text(), shape.extents[d]...);
}

/// `Whole` is the element of the one Array to fill, or void to go by what the function returns.
template <class Mapped, class Whole, class Where, class F, class... Inputs>
auto map_operands_to_new(const Where& where, const Label& label, const char* function, const F& f,
                         const std::tuple<Inputs...>& inputs) {
  static_assert((Inputs::has_shape || ...),
                "wherry::map: at least one input must be an array or indices(n)");
  constexpr int rank = common_rank<Inputs...>;
  constexpr bool is_open = std::is_void_v<Whole>;
  using Holders = Holder<std::conditional_t<is_open, typename Mapped::Result, Whole>, rank,
                         CommonLayout<Inputs...>>;
  using Results = std::conditional_t<is_open, typename Holders::best, typename Holders::array>;
  const Region shape = std::apply(
      [&](const Inputs&... each) {
        const Operand operands[] = {each.operand...};
        return broadcast_shape(label, operands, sizeof...(Inputs), sizeof...(Inputs), rank);
      },
      inputs);
  auto results = results_like<Results>(label, shape, std::make_index_sequence<rank>{});
  map_operands<Mapped>(where, label, function, f, inputs, output_operands(results));
  return results;
}

template <class Whole = void, class Where, class F, class... Inputs>
auto map_to_new(const Where& where, const Label& label, const char* function, const F& f,
                const Inputs&... inputs) {
  auto given = std::tuple_cat(input_operands(inputs)...);
  using Mapped = MappedFunction<F, decltype(given), Inputs...>;
  if constexpr (Mapped::is_valid) {
    return map_operands_to_new<Mapped, Whole>(where, label, function, f, given);
  } else {
    return 0;  // so that the assertion is the only error
  }
}

}  // namespace detail

/// @addtogroup maps
/// @{

/// Applies a function to each element of the inputs, and returns the results in new arrays.
///
/// The inputs are broadcast as in NumPy: shapes are aligned at their last dimension, and an extent
/// of 1 is stretched. Large host data goes through the GPU in pieces, so it need not fit there.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param f A functor or `KOKKOS_LAMBDA` that takes one element of each input. Its calls must be
///   independent of each other.
/// @param inputs Each is a source, an SoA, indices() or a single value. At least one is not a
///   single value. An SoA gives `f` either one Row or one argument for each column.
/// @return An SoA with one column for each field if `f` returns a record, and otherwise an Array.
/// @throws ShapeError if the shapes of the inputs cannot be broadcast together.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet maps_test.cpp AddSub
/// @snippet maps_test.cpp map
template <class Where, class F, class... Inputs, std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto map(const Where& where, const Label& label, const F& f,
                       const Inputs&... inputs) {
  return detail::map_to_new(where, label, "map", f, inputs...);
}

/// Applies a function to each element on the default space, and returns new arrays.
///
/// It is otherwise like the overload above.
template <class F, class... Inputs>
[[nodiscard]] auto map(const Label& label, const F& f, const Inputs&... inputs) {
  return detail::map_to_new(detail::Anywhere{}, label, "map", f, inputs...);
}

/// Applies a function to each element of the inputs, and writes the results to your own arrays.
///
/// Each result is converted to the element type of its output. An output may overlap an input. The
/// effect is then as if all inputs were read first.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param outputs An SoA, or a `std::tie` of sources, SoAs and `std::ignore`. There is one output
///   for each value that `f` returns.
/// @param f A function as for map().
/// @param inputs The inputs, as for map().
/// @throws ShapeError if the outputs differ in shape, or the inputs cannot be broadcast to it.
/// @throws Error if two outputs overlap. The errors of parallel_for() apply here too.
/// @par Example
/// @snippet maps_test.cpp AddSub
/// @snippet maps_test.cpp map_into
template <class Where, class Outputs, class F, class... Inputs,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void map_into(const Where& where, const Label& label, const Outputs& outputs, const F& f,
              const Inputs&... inputs) {
  detail::map_to_given(where, label, outputs, f, inputs...);
}

/// Applies a function to each element on the default space, and writes to your own arrays.
///
/// It is otherwise like the overload above.
template <class Outputs, class F, class... Inputs>
void map_into(const Label& label, const Outputs& outputs, const F& f, const Inputs&... inputs) {
  detail::map_to_given(detail::Anywhere{}, label, outputs, f, inputs...);
}

/// @}

}  // namespace wherry
