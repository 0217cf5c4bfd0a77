#pragma once

// Whether an x is good enough.

#include "iterative/kernels/rows.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct MeasureB {
  enum { element, most, inverse_least };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    maxima.raise(element, at_most(parts(b[i] * 0.5)));
    const double size = modulus(b[i]) / norms[i];
    maxima.raise(most, size);
    if (size > 0) maxima.raise(inverse_least, 1 / size);
  }

  Given<Value> b;
  const double* norms;
};

template <class Value>
struct MeasureX {
  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    maxima.raise(0, modulus(x[i]) + taint(at_most(parts(x[i]))));
  }
  const Value* x;
};

/// The checks of docs/iterative.md, with every row scaled to norm 1.
template <class Value>
struct Check {
  enum { backward_error, excess };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    Value r = b[i];
    double terms = modulus(b[i]);
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      const Value product = a.values[e] * x[a.columns[e]];
      r -= product;
      terms += at_least(parts(product));
    }
    const double norm = a.norms[i] * fabs(a.weights[i]);
    const double miss = modulus(r);
    const double reach = norm * x_size + modulus(b[i]);
    const auto length = static_cast<double>(a.starts[i + 1] - a.starts[i]);
    const double noise = (2 + sqrt(length)) * DBL_EPSILON * terms;
    const double unresolved = norm * x_size * (DBL_EPSILON * DBL_EPSILON);
    const double own_terms = terms + norm * range.least;
    // Scaling alone would hide the imbalance of a region whose coefficients dwarf those around it.
    const double b_as_given = range.most_as_given * fabs(a.weights[i]);
    const double own_size = fmin(norm * range.most, fmin(own_terms, b_as_given) + unresolved);
    const double allowed = fmin(tolerance * reach, fmax(loose_tolerance * own_size, noise));
    residual[i] = miss <= fmin(noise, allowed) ? Value(0) : r;
    if (miss == 0) return;
    maxima.raise(backward_error, miss / reach);
    maxima.raise(excess, miss / allowed);
  }

  Scaled<Value> a;
  const Value* b;
  const Value* x;
  Value* residual;
  Range range;
  double x_size;
  double tolerance;
  double loose_tolerance;
};

}  // namespace wherry::detail::sparse::rowwise
