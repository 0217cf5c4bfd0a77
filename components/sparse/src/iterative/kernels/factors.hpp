#pragma once

// Between the scaled system and that of cuDSS, whose unknowns are in units of their own, and whose
// rows have norms near 1 in those.

#include "iterative/kernels/rows.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct WriteMatrix {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const double undo = 1 / a.weights[i];
    double norm = 0;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e)
      norm += modulus(a.values[e] * undo) * to.units[a.columns[e]];
    to.norms[i] = norm;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      reinterpret_cast<Value*>(to.values)[e] =
          a.values[e] * undo * normaliser(norm) * to.units[a.columns[e]];
    }
  }

  Scaled<Value> a;
  Cudss::Arrays to;
};

template <class Value>
struct WriteB {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    reinterpret_cast<Value*>(to.b)[i] = r[i] * (normaliser(to.norms[i]) / weights[i]);
  }

  const Value* r;
  const double* weights;
  Cudss::Arrays to;
};

template <class Value>
struct ReadX {
  KOKKOS_FUNCTION void operator()(std::int64_t j) const {
    z[j] = reinterpret_cast<const Value*>(from.x)[from.places[j]] * from.units[j];
  }

  Cudss::Arrays from;
  Value* z;
};

}  // namespace wherry::detail::sparse::rowwise
