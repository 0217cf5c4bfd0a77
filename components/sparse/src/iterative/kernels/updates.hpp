#pragma once

// The parts of an iteration, as `Operator` describes them. Each is one pass over its vectors, and
// loads all that it needs before it stores.

#include "iterative/kernels/rows.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct Axpby {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    y[i] = (a != 0 ? a * diagonal.times(i, x[i]) : Value(0)) + (b != 0 ? b * y[i] : Value(0));
  }

  double a;
  Diagonal<Value> diagonal;
  const Value* x;
  double b;
  Value* y;
};

template <class Value>
struct Turn {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (scalars->stop != Stop::none) return;
    Value direction = r[i];
    if (!scalars->is_fresh) {
      const Value old = v != nullptr ? p[i] - value_of<Value>(scalars->omega) * v[i] : p[i];
      direction += value_of<Value>(scalars->beta) * old;
    }
    if (z != nullptr) z[i] = diagonal.times(i, direction);
    p[i] = direction;
  }

  const Recurrence* scalars;
  Diagonal<Value> diagonal;
  const Value* r;
  const Value* v;
  Value* p;
  Value* z;
};

/// A vector's element, and the other one's that goes into its sums.
template <class Value>
struct Pair {
  Value u;
  Value y;
};

/// Without a matrix, it only reads the image.
template <class Value>
struct Multiply {
  KOKKOS_FUNCTION Pair<Value> operator()(std::int64_t i) const {
    if (a.starts == nullptr) return {u[i], image[i]};
    const Value other = u[i];
    Value sum(0);
    const std::size_t end = a.starts[i + 1];
    for (std::size_t e = a.starts[i]; e < end; ++e) sum += a.values[e] * z[a.columns[e]];
    image[i] = sum;
    return {other, sum};
  }

  Scaled<Value> a;
  const Value* z;
  Value* image;
  const Value* u;
};

template <class Value>
struct Descend {
  KOKKOS_FUNCTION Pair<Value> operator()(std::int64_t i) const {
    const auto length = value_of<Value>(scalars->length);
    const Value residual = r[i] - length * image[i];
    const Value moved = x[i] + length * direction[i];
    const Value preconditioned = z != nullptr ? diagonal.times(i, residual) : residual;
    const Value other = u != nullptr && u != z ? u[i] : preconditioned;
    x[i] = moved;
    r[i] = residual;
    if (z != nullptr) z[i] = preconditioned;
    return {other, residual};
  }

  const Recurrence* scalars;
  Diagonal<Value> diagonal;
  Value* x;
  const Value* direction;
  Value* r;
  const Value* image;
  Value* z;
  const Value* u;
};

/// Runs a row unless the recurrence has stopped, and hands it the sums if there is a phase.
template <class Row>
struct Summed {
  using value_type = Sums;
  KOKKOS_FUNCTION void init(Sums& sums) const { sums = {}; }
  KOKKOS_FUNCTION void join(Sums& sums, const Sums& other) const {
    sums = {sums.dot + other.dot, sums.square + other.square};
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, Sums& sums) const {
    if (scalars != nullptr && scalars->stop != Stop::none) return;
    const auto [u, y] = row(i);
    join(sums, {parts(conjugate(u) * y), squared(y)});
  }
  KOKKOS_FUNCTION void final(Sums& sums) const {
    if (scalars == nullptr) return;
    Recurrence own = *scalars;  // a device would wait for each member in turn
    own.take(phase, sums);
    *scalars = own;
  }

  Row row;
  Recurrence* scalars;
  Phase phase;
};

template <class Row>
struct Unsummed {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (row.scalars->stop == Stop::none) row(i);
  }
  Row row;
};

}  // namespace wherry::detail::sparse::rowwise
