#pragma once

// Classical Gram-Schmidt, with the column of the Hessenberg matrix where the kernels run.

#include "iterative/kernels/rows.hpp"

namespace wherry::detail::sparse::rowwise {

template <class Value>
struct Orthogonalising {
  enum { left, length, first_part };  // in `column`

  /// A second pass is needed only where so much has cancelled that the rest is not orthogonal.
  KOKKOS_FUNCTION bool is_needless() const {
    return is_second_pass && parts(column[left]).re >= parts(column[length]).re / 100;
  }

  const Value* basis;
  std::int64_t n;
  int count;
  Value* w;
  Value* factors;  // of this pass
  Value* column;   // with those of both
  bool is_second_pass;
};

struct Projections {
  static constexpr int count = 8;
  Complex<double> of[count];
};

/// Takes w's products with some vectors of the basis, from the `first`.
template <class Value>
struct Project {
  using value_type = Projections;
  KOKKOS_FUNCTION void init(Projections& sums) const { sums = {}; }
  KOKKOS_FUNCTION void join(Projections& sums, const Projections& other) const {
    for (int k = 0; k < Projections::count; ++k) sums.of[k] = sums.of[k] + other.of[k];
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, Projections& sums) const {
    if (pass.is_needless()) return;
    const Value w = pass.w[i];
    for (int k = 0; k < Projections::count; ++k) {
      if (first + k >= pass.count) continue;
      sums.of[k] = sums.of[k] + parts(conjugate(pass.basis[(first + k) * pass.n + i]) * w);
    }
  }
  KOKKOS_FUNCTION void final(Projections& sums) const {
    if (pass.is_needless()) return;
    for (int k = first; k < pass.count && k < first + Projections::count; ++k) {
      Value& part = pass.column[pass.first_part + k];
      pass.factors[k] = value_of<Value>(sums.of[k - first]);
      part = pass.factors[k] + (pass.is_second_pass ? part : Value(0));
    }
  }

  Orthogonalising<Value> pass;
  int first;
};

/// w -= V factors, with its norms before and after.
template <class Value>
struct Subtract {
  using value_type = Complex<double>;
  KOKKOS_FUNCTION void init(value_type& squares) const { squares = {}; }
  KOKKOS_FUNCTION void join(value_type& squares, const value_type& other) const {
    squares = squares + other;
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, value_type& squares) const {
    if (pass.is_needless()) return;
    const Value before = pass.w[i];
    Value w = before;
    for (int k = 0; k < pass.count; ++k) w -= pass.factors[k] * pass.basis[k * pass.n + i];
    pass.w[i] = w;
    join(squares, {squared(before), squared(w)});
  }
  KOKKOS_FUNCTION void final(value_type& squares) const {
    if (pass.is_needless()) return;
    if (!pass.is_second_pass) pass.column[pass.length] = sqrt(squares.re);
    pass.column[pass.left] = sqrt(squares.im);
  }

  Orthogonalising<Value> pass;
};

template <class Value>
struct Normalise {
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { w[i] = w[i] / parts(*norm).re; }
  const Value* norm;
  Value* w;
};

}  // namespace wherry::detail::sparse::rowwise
