#pragma once

#include <tuple>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/soa/detail/common_length.hpp>
#include <wherry/soa/detail/map_kernel.hpp>
#include <wherry/soa/soa.hpp>

namespace wherry {
namespace detail {

// The rules for where a launch runs look through the kernel at the user's function.
template <class F, class Inputs, class Outputs, Memory memory>
struct HoldsView<MapKernel<F, Inputs, Outputs>, memory> : HoldsView<F, memory> {};
template <class F, class Inputs, class Outputs>
struct DeclaredExec<MapKernel<F, Inputs, Outputs>> : DeclaredExec<F> {};

template <class F, class... Operands>
struct MapResult {
  static_assert(std::is_invocable_v<const F&, const typename Operands::value_type&...>,
                "wherry::map: the function must take one element of each input");
  using type =
      std::decay_t<std::invoke_result_t<const F&, const typename Operands::value_type&...>>;
  static_assert(!std::is_void_v<type>, "wherry::map: the function must return its results");
  using fields = typename Fields<type>::types;
  static_assert(
      are_plain_data<fields>,
      "wherry::map: each result must be trivially copyable, since it is stored in an array");
};

template <class Where, class F, class... Inputs, class... Outputs>
void map_columns(const Where& where, const Label& label, const char* function, const F& f,
                 const std::tuple<Outputs...>& outputs, const Inputs&... inputs) {
  static_assert(sizeof...(Outputs) == std::tuple_size_v<typename MapResult<F, Inputs...>::fields>,
                "wherry::map_into: there must be one output for each result of the function");
  std::apply(
      [&](const Outputs&... columns) {
        const SourceRef sources[] = {inputs.source()..., columns.source()...};
        const std::int64_t length = common_length(label, sources, sizeof...(Inputs),
                                                  sizeof...(Inputs) + sizeof...(Outputs));
        const MapKernel<F, List<Inputs...>, List<Outputs...>> kernel(f, length, {{inputs}...},
                                                                     {{columns}...});
        dispatch(where, label, Range{0, length}, kernel, MapPattern{{}, function});
      },
      outputs);
}

template <class Outputs>
std::tuple<> output_columns(const Outputs& /*outputs*/) {
  static_assert(never<Outputs>,
                "wherry::map_into: the outputs must be a std::tie of sources, or an SoA");
  return {};
}

template <class... Outputs>
auto output_columns(const std::tuple<Outputs...>& outputs) {
  return std::apply(
      [](auto&... each) { return std::make_tuple(column_of<Access::overwrite>(each)...); },
      outputs);
}

template <class Table, std::size_t... I>
auto output_columns(const Table& soa, std::index_sequence<I...> /*columns*/) {
  return output_columns(std::make_tuple(soa.template column<I>()...));
}

template <class... Ts>
auto output_columns(const SoA<Ts...>& soa) {
  return output_columns(soa, std::index_sequence_for<Ts...>{});
}

template <class Types>
struct SoAOf;
template <class... Ts>
struct SoAOf<std::tuple<Ts...>> {
  using type = SoA<Element<Ts>...>;
};

template <class Where, class F, class... Inputs>
auto map_to_new(const Where& where, const Label& label, const F& f, const Inputs&... inputs) {
  static_assert(((Inputs::bytes > 0) || ...), "wherry::map: at least one input must be an array");
  using Result = MapResult<F, Inputs...>;
  const SourceRef sources[] = {inputs.source()...};
  const std::int64_t length = common_length(label, sources, sizeof...(Inputs), sizeof...(Inputs));
  if constexpr (Fields<typename Result::type>::is_tuple) {
    typename SoAOf<typename Result::fields>::type results(label.text(), length);
    map_columns(where, label, "map", f, output_columns(results), inputs...);
    return results;
  } else {
    Array<Element<typename Result::type>*> results(label.text(), length);
    map_columns(where, label, "map", f, output_columns(std::tie(results)), inputs...);
    return results;
  }
}

}  // namespace detail

/// Applies `f` to each element of the one-dimensional or scalar inputs. Returns an `Array` if `f`
/// returns one value, and an `SoA` if it returns a tuple, a pair or a `Kokkos::Array`.
template <class Where, class F, class... Inputs, std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto map(const Where& where, const detail::Label& label, const F& f,
                       const Inputs&... inputs) {
  return detail::map_to_new(where, label, f, detail::operand_of(inputs)...);
}

template <class F, class... Inputs>
[[nodiscard]] auto map(const detail::Label& label, const F& f, const Inputs&... inputs) {
  return detail::map_to_new(detail::Anywhere{}, label, f, detail::operand_of(inputs)...);
}

/// Like `map`, into an `SoA` or a `std::tie` of the caller's own sources. Each result converts to
/// its output's type. An output may overlap an input: all inputs are read as they were before.
template <class Where, class Outputs, class F, class... Inputs,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void map_into(const Where& where, const detail::Label& label, const Outputs& outputs, const F& f,
              const Inputs&... inputs) {
  detail::map_columns(where, label, "map_into", f, detail::output_columns(outputs),
                      detail::operand_of(inputs)...);
}

template <class Outputs, class F, class... Inputs>
void map_into(const detail::Label& label, const Outputs& outputs, const F& f,
              const Inputs&... inputs) {
  detail::map_columns(detail::Anywhere{}, label, "map_into", f, detail::output_columns(outputs),
                      detail::operand_of(inputs)...);
}

}  // namespace wherry
