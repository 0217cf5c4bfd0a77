#pragma once

#include "support/kernels.hpp"

using Span = std::pair<Index, Index>;
using Cube = wherry::Array<int***>;

template <class Accessor>
wherry::MDRange<2> all_of_2d(const Accessor& a) {
  return {{0, 0}, {a.extent(0), a.extent(1)}};
}
template <class Accessor>
wherry::MDRange<3> all_of_3d(const Accessor& a) {
  return {{0, 0, 0}, {a.extent(0), a.extent(1), a.extent(2)}};
}

/// Element (i, j, k) becomes the decimal number ijk.
struct Number3D {
  Overwrite<int***> a;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
    a(i, j, k) = static_cast<int>(100 * i + 10 * j + k);
  }
};

struct Add2D {
  InOut<int**> a;
  int term;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { a(i, j) += term; }
};

struct Sum3D {
  In<int***> a;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k, Index& sum) const {
    sum += a(i, j, k);
  }
};

inline void number(Space space, const Overwrite<int***>& a) {
  wherry::parallel_for(space, "number", all_of_3d(a), Number3D{a});
}

inline void add(Space space, const InOut<int**>& a, int term) {
  wherry::parallel_for(space, "add", all_of_2d(a), Add2D{a, term});
}

inline Index sum_of_3d(Space space, const In<int***>& a) {
  Index sum = -1;
  wherry::parallel_reduce(space, "sum", all_of_3d(a), Sum3D{a}, sum);
  return sum;
}
