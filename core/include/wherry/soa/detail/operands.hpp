#pragma once

// The inputs and outputs of a map, as its kernels see them.

#include <wherry/memory/accessors.hpp>
#include <wherry/soa/detail/fields.hpp>

namespace wherry::detail {

/// `width` neighbouring elements, aligned so that one instruction moves them.
template <class T, int width>
struct alignas(width * sizeof(T)) Packet {
  T lanes[width];
  KOKKOS_FORCEINLINE_FUNCTION const T& lane(int which) const { return lanes[which]; }
};

template <Access access, class T>
struct Column {
  using value_type = T;
  static constexpr std::size_t bytes = sizeof(T);
  Accessor<access, T*, Elementwise> elements;

  KOKKOS_FORCEINLINE_FUNCTION auto& at(std::int64_t i) const { return elements(i); }

  template <int width>
  KOKKOS_FORCEINLINE_FUNCTION Packet<T, width> load(std::int64_t packet) const {
    return reinterpret_cast<const Packet<T, width>*>(elements.data())[packet];
  }
  template <int width>
  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t packet,
                                         const Packet<T, width>& values) const {
    reinterpret_cast<Packet<T, width>*>(elements.data())[packet] = values;
  }

  bool takes_packets(int width) const {
    return elements.stride(0) == 1 &&
           reinterpret_cast<std::uintptr_t>(elements.data()) % (width * sizeof(T)) == 0;
  }
  SourceRef source() const { return TraitsOf<decltype(elements)>::open(elements); }
};

/// An input that is the same for every element.
template <class T>
struct Scalar {
  using value_type = T;
  static constexpr std::size_t bytes = 0;
  T value;

  KOKKOS_FORCEINLINE_FUNCTION const T& at(std::int64_t /*i*/) const { return value; }
  KOKKOS_FORCEINLINE_FUNCTION const T& lane(int /*which*/) const { return value; }
  template <int>
  KOKKOS_FORCEINLINE_FUNCTION const Scalar& load(std::int64_t /*packet*/) const {
    return *this;
  }

  bool takes_packets(int /*width*/) const { return true; }
  SourceRef source() const { return {}; }
};

template <Access access, class From>
auto column_of(From& from) {
  using Traits = RequiredSource<From>;
  static_assert(Traits::rank == 1, "wherry::map: inputs and outputs must be one-dimensional");
  return Column<access, typename Traits::element>{from};
}

template <class Input>
auto operand_of(const Input& input) {
  if constexpr (is_source<Input>) {
    return column_of<Access::in>(input);
  } else {
    static_assert(
        is_plain_data<Input> && !std::is_pointer_v<Input> && !std::is_array_v<Input>,
        "wherry::map: an input is a source or a plain value, so pass a pointer as in(pointer, n)");
    return Scalar<Element<Input>>{Element<Input>(input)};
  }
}

template <class Input>
using OperandOf = decltype(operand_of(std::declval<const Input&>()));

}  // namespace wherry::detail
