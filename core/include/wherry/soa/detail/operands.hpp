#pragma once

// Turns the arguments of a map into operands: one for each array, column, scalar or `std::ignore`.

#include <algorithm>
#include <wherry/soa/detail/map_call.hpp>
#include <wherry/soa/indices.hpp>
#include <wherry/soa/soa_accessors.hpp>

namespace wherry::detail {

// All that a kernel's type knows of an operand. `bytes` is what it moves for each point.

template <class T>
struct Column {
  using value_type = std::remove_const_t<T>;
  static constexpr std::size_t bytes = sizeof(T);
};

template <class T>
struct Scalar {
  using value_type = T;
  static constexpr std::size_t bytes = 0;
  T value;
};

struct Counter {
  using value_type = std::int64_t;
  static constexpr std::size_t bytes = 0;
};

struct Ignored {
  using value_type = Dropped;
  static constexpr std::size_t bytes = 0;
};

template <class OperandKind, int dimensions = 0, bool left = false>
struct Given {
  using Kind = OperandKind;
  static constexpr int rank = dimensions;
  static constexpr bool is_left = left;
  static constexpr bool has_shape = Kind::bytes > 0 || dimensions > 0;

  Kind kind;
  Operand operand;
};

template <Access access, class Data>
inline constexpr Demand operand_demand{access,
                                       Order::any,
                                       DataTraits<Data>::rank,
                                       sizeof(typename DataTraits<Data>::element),
                                       alignof(typename DataTraits<Data>::element),
                                       true,
                                       false,
                                       nullptr,
                                       &signature_with<Data>,
                                       nullptr};

template <Access access, class From>
auto column_operand(From& from) {
  using Traits = RequiredSource<From>;
  using Checked = Accessor<access, typename Traits::data_type>;
  return Given<Column<typename Checked::value_type>, Traits::rank,
               std::is_same_v<typename Traits::layout, Kokkos::LayoutLeft>>{
      {},
      {Operand::Kind::array, TraitsOf<Checked>::open(Checked(from)),
       &operand_demand<access, typename Traits::data_type>}};
}

template <Access access, class Table>
auto column_operands(const Table& table) {
  return with_columns(table, [](const auto&... each) {
    require_one_shape(each...);
    return std::make_tuple(column_operand<access>(each)...);
  });
}

template <class Input>
auto input_operands(const Input& input) {
  if constexpr (has_columns<Input>) {
    return column_operands<Access::in>(input);
  } else if constexpr (is_source<Input>) {
    return std::make_tuple(column_operand<Access::in>(input));
  } else if constexpr (std::is_same_v<Input, Indices>) {
    return std::make_tuple(
        Given<Counter, 1>{{}, {Operand::Kind::indices, {}, nullptr, input.count}});
  } else {
    static_assert(
        is_plain_data<Input> && !std::is_pointer_v<Input> && !std::is_array_v<Input>,
        "wherry::map: an input is a source or a plain value, so pass a pointer as in(pointer, n)");
    return std::make_tuple(
        Given<Scalar<Element<Input>>>{{Element<Input>(input)}, {Operand::Kind::scalar}});
  }
}

template <class Output>
auto output_operands([[maybe_unused]] Output& output) {
  using Plain = std::remove_const_t<Output>;
  if constexpr (has_columns<Plain>) {
    return column_operands<Access::overwrite>(output);
  } else if constexpr (std::is_same_v<Plain, std::decay_t<decltype(std::ignore)>>) {
    return std::make_tuple(Given<Ignored>{{}, {Operand::Kind::ignored}});
  } else {
    return std::make_tuple(column_operand<Access::overwrite>(output));
  }
}

/// The rank of the results. It is at least 1, so that they fit an SoA.
template <class... Givens>
inline constexpr int common_rank = std::max({1, Givens::rank...});

/// Results are `LayoutLeft` if all inputs of their rank are, so that a map never has to transpose.
template <class... Givens>
using CommonLayout =
    std::conditional_t<(common_rank<Givens...> > 1) &&
                           ((Givens::rank < common_rank<Givens...> || Givens::is_left) && ...),
                       Kokkos::LayoutLeft, Kokkos::LayoutRight>;

}  // namespace wherry::detail
