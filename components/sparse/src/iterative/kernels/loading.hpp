#pragma once

// Between the caller's arrays and the scaled system.

#include "iterative/kernels/rows.hpp"
#include "kernels/accuracy.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct Load {
  // The last two are sums.
  enum { element, norm, inverse_norm, empty_row, zeros_on_diagonal, outweighed_diagonals };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    double sum = 0;
    Value total(0);
    Value diagonal(0);
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      std::int64_t k = sources != nullptr ? sources[e] : static_cast<std::int64_t>(e);
      Value value = given[k];
      while (next_duplicate != nullptr && (k = next_duplicate[k]) >= 0)
        value = given.sum(value, given[k]);
      a.values[e] = conjugates ? conjugate(value) : value;
      maxima.raise(element, at_most(parts(value * 0.5)));
      sum += modulus(value);
      total += value;
      if (a.columns[e] == i) diagonal = value;
    }
    if (modulus(diagonal) == 0) maxima.of[zeros_on_diagonal] += 1;
    if (parts(total / sum * conjugate(diagonal / sum)).re < -1e-6)
      maxima.of[outweighed_diagonals] += 1;
    a.norms[i] = sum;
    a.weights[i] = 1;
    maxima.raise(norm, sum);
    sum == 0 ? maxima.raise(empty_row, i + 1) : maxima.raise(inverse_norm, 1 / sum);
  }

  Scaled<Value> a;
  Given<Value> given;
  const std::int64_t* sources;         // or null if they are in order
  const std::int64_t* next_duplicate;  // or null
  bool conjugates;
};

/// Each result but the last is 1 if it holds of any row. Runs before the rows are scaled.
template <class Value>
struct Inspect {
  enum { asymmetric_pattern, not_hermitian, not_positive, not_negative, not_floating, condition };

  KOKKOS_FUNCTION void operator()(int i, Maxima& maxima) const {
    const double noise = 4 * epsilon * a.norms[i];
    Value diagonal(0);
    Value sum(0);
    for (std::size_t e = a.starts[i]; e < a.starts[i + 1]; ++e) {
      const Value* const mirror = a.find(a.columns[e], i);
      if (mirror == nullptr) maxima.raise(asymmetric_pattern, 1);
      // Assembly leaves rounding errors, which do CG no harm.
      const Value miss = a.values[e] - (mirror != nullptr ? conjugate(*mirror) : Value(0));
      if (at_most(parts(miss)) > 1e-6 * at_most(parts(a.values[e])) + noise)
        maxima.raise(not_hermitian, 1);
      if (a.columns[e] == i) diagonal = a.values[e];
      sum += a.values[e];
    }
    if (parts(diagonal).re <= 0) maxima.raise(not_positive, 1);
    if (parts(diagonal).re >= 0) maxima.raise(not_negative, 1);
    if (modulus(sum) > noise) maxima.raise(not_floating, 1);
    const double margin = 2 * modulus(diagonal) - a.norms[i] - noise;
    maxima.raise(condition, margin > 0 ? a.norms[i] / margin : HUGE_VAL);
  }

  Scaled<Value> a;
  double epsilon;  // of the caller's values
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
struct WriteProbe {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    to.set(i, sparse::scaled(probe_weight<double, true>(i, number), norms[i]));
  }

  const double* norms;
  int number;
  Given<Value> to;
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
