#pragma once

// Scalar functions for maps. Few, since each one is a set of kernels to compile.

#include "support/spaces.hpp"

template <class T, class Difference = T>
struct AddSub {
  KOKKOS_FUNCTION std::tuple<T, Difference> operator()(T x, T y) const {
    return {static_cast<T>(x + y), static_cast<Difference>(x - y)};
  }
};

struct Same {
  KOKKOS_FUNCTION int operator()(int x) const { return x; }
};

struct Swap {
  KOKKOS_FUNCTION std::pair<int, int> operator()(int x, int y) const { return {y, x}; }
};

/// Its result shows both arguments.
struct Digits {
  KOKKOS_FUNCTION int operator()(int high, int low) const { return 1000 * high + low; }
};
