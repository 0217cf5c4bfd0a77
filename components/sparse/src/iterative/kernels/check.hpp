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
    maxima.raise(0, a.size_of(x, i) + taint(at_most(parts(x[i]))));
  }
  Scaled<Value> a;
  const Value* x;
};

/// The checks of docs/iterative.md, with every row scaled to norm 1.
template <class Value>
struct Check {
  enum { backward_error, excess, largest_unknown, square };  // the last is a sum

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
    const double allowed =
        fmin(tolerances.backward * reach, fmax(tolerances.own * own_size, noise));
    if (miss <= fmin(noise, allowed)) r = 0;
    residual[i] = r;
    maxima.of[square] += squared(r);
    if (a.size_of(x, i) >= 0.999 * x_size) maxima.raise(largest_unknown, i);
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
  Tolerances tolerances;
};

/// Where each diagonal term of A x outweighs the rest of its row by a margin, no unknown has a
/// larger relative error than the worst residual over its margin. That holds for diffusion and
/// convection with sources of one sign.
template <class Value>
struct Prove {
  // The sums are over the rows as they were given, and scaled to norm 1.
  enum { most_error, most_missed, missed_as_given, b_as_given, missed, b_scaled };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    Value r = b[i];
    Value sum(0);
    double terms = 0;
    double diagonal = 0;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      const Value product = a.values[e] * x[a.columns[e]];
      r -= product;
      sum += a.values[e];
      terms += modulus(product);
      if (a.columns[e] == i) diagonal = modulus(product);
    }
    const double margin = 2 * diagonal - terms * (1 + 4 * epsilon);
    const double miss = modulus(r) + DBL_EPSILON * terms;
    maxima.raise(most_error, margin > 0 ? miss / margin : HUGE_VAL);

    const double unmet =
        (miss + fmin(modulus(sum * x[i]), 4 * epsilon * terms)) / fabs(a.weights[i]);
    const double given = modulus(b[i]) / fabs(a.weights[i]);
    maxima.raise(most_missed, unmet / a.norms[i]);
    maxima.of[missed_as_given] += unmet;
    maxima.of[b_as_given] += given;
    maxima.of[missed] += unmet / a.norms[i];
    maxima.of[b_scaled] += given / a.norms[i];
  }

  Scaled<Value> a;
  const Value* b;
  const Value* x;
  double epsilon;  // of the caller's values
};

}  // namespace wherry::detail::sparse::rowwise
