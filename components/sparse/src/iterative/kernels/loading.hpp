#pragma once

// Between the caller's arrays and the scaled system.

#include "iterative/kernels/rows.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct Load {
  enum { element, norm, inverse_norm, emptiness };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    double sum = 0;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      std::int64_t k = sources != nullptr ? sources[e] : static_cast<std::int64_t>(e);
      Value value = given[k];
      while (next_duplicate != nullptr && (k = next_duplicate[k]) >= 0)
        value = given.sum(value, given[k]);
      a.values[e] = conjugates ? conjugate(value) : value;
      maxima.raise(element, at_most(parts(value * 0.5)));
      sum += modulus(value);
    }
    a.norms[i] = sum;
    a.weights[i] = 1;
    maxima.raise(norm, sum);
    maxima.raise(sum == 0 ? emptiness : inverse_norm, 1 / sum);
  }

  Scaled<Value> a;
  Given<Value> given;
  const std::int64_t* sources;         // or null if they are in order
  const std::int64_t* next_duplicate;  // or null
  bool conjugates;
};

/// Each result is 1 if any row has that fault. Runs before the rows are scaled.
template <class Value>
struct CompareWithAdjoint {
  enum { asymmetric_pattern, not_hermitian, not_positive, not_negative };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    double diagonal = 0;
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      const Value* const mirror = a.find(a.columns[e], i);
      if (mirror == nullptr) maxima.raise(asymmetric_pattern, 1);
      // Assembly leaves rounding errors, which do CG no harm.
      const Value miss = a.values[e] - (mirror != nullptr ? conjugate(*mirror) : Value(0));
      if (at_most(parts(miss)) > 1e-6 * at_most(parts(a.values[e]))) maxima.raise(not_hermitian, 1);
      if (a.columns[e] == i) diagonal = parts(a.values[e]).re;
    }
    if (diagonal <= 0) maxima.raise(not_positive, 1);
    if (diagonal >= 0) maxima.raise(not_negative, 1);
  }

  Scaled<Value> a;
};

template <class Value>
struct Rescale {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const double weight = common_weight != 0 ? common_weight : normaliser(a.norms[i]);
    const double undo = 1 / a.weights[i];
    const double norm = a.norms[i] * fabs(weight);
    Value diagonal(0);
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      a.values[e] = a.values[e] * undo * weight;
      if (a.columns[e] == i) diagonal = a.values[e];
    }
    a.weights[i] = weight;
    // A preconditioner need only be invertible, so the row's norm stands in for a vanishing pivot.
    const double size = modulus(diagonal);
    inverse_diagonal[i] =
        size > DBL_EPSILON * norm ? conjugate(diagonal) / size / size : Value(1 / norm);
  }

  Scaled<Value> a;
  Value* inverse_diagonal;
  double common_weight;  // or 0
};

template <class Value>
struct Read {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    to[i] = from[i] * (weights != nullptr ? weights[i] : 1) * factor;
  }

  Given<Value> from;
  const double* weights;
  double factor;
  Value* to;
};

template <class Value>
struct Write {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    to.set(i, from != nullptr ? parts(from[i] * factor) : Complex<double>{factor, factor});
  }

  const Value* from;  // or null, to fill with the factor
  double factor;
  Given<Value> to;
};

}  // namespace wherry::detail::sparse::rowwise
