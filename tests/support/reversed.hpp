#pragma once

#include "support/spaces.hpp"

/// A View of the same memory with some dimensions reversed, as NumPy's `a[::-1]` gives one.
/// Bit `d` of `dimensions` stands for dimension `d`.
template <class View>
auto reversed(const View& view, unsigned dimensions = 1) {
  Kokkos::LayoutStride layout;
  auto* first = view.data();
  for (unsigned d = 0; d < View::rank; ++d) {
    layout.dimension[d] = view.extent(d);
    layout.stride[d] = view.stride(d);
    if ((dimensions >> d & 1) == 0 || view.size() == 0) continue;
    first += static_cast<Index>((view.extent(d) - 1) * view.stride(d));
    layout.stride[d] = -layout.stride[d];
  }
  return Kokkos::View<typename View::data_type, Kokkos::LayoutStride, typename View::memory_space>(
      first, layout);
}
