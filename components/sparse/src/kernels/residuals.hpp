#pragma once

// What is done with b - A x: measuring it, and correcting x by it.

#include "kernels/screen.hpp"

namespace wherry::detail::sparse {

template <class Team>
class Residuals {
  using Element = typename Team::Element;
  using Real = typename Team::Real;
  using Value = typename Team::Value;
  using Cursor = typename Team::Cursor;
  static constexpr int own = Team::own_columns;
  static constexpr Element epsilon = Precision<Element>::epsilon;

  /// Of a residual over its row's own terms, which no other unknown can inflate.
  static constexpr Element most_own_error = Precision<Element>::root_epsilon;

 public:
  /// What this thread's rows show.
  struct Errors {
    Real backward;  // the residual over a row's norm times that of x; 1 if its own terms refuse it
    Real noise;     // the residual over the scale, and at least rounding
    Real spread;    // the scale that some columns share, over one column's own
    Real change;    // by the last refinement, over x and over the scales
  };

  WHERRY_SPARSE_INLINE Residuals(const Job& job, const Team& team, const Matrix<Team>& matrix,
                                 Columns<Value, own> x)
      : job_(job), team_(team), matrix_(matrix), x_(x) {}

  /// In place of a solve, where there is no right-hand side.
  WHERRY_SPARSE_INLINE Errors scale_for_ones() const {
    const auto [rank, size] = team_.all();
    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < job_.elimination.n; i += size) {
      Real norm{};
      matrix_.along_row(i, [&](const Value& value, int /*position*/) { norm += at_least(value); });
      matrix_.scales()[i] = norm;
    }
    // Floats can count on refinement when it comes to solving.
    const Real change = Precision<Element>::is_single ? Real{} : Real{} + 1;
    return {Real{}, Real{} + epsilon, Real{} + 1, change};
  }

  /// Floats take every round, since their residuals are more
  /// precise than they, and can make up for a bad condition as well as for bad pivots.
  WHERRY_SPARSE_INLINE void refine(const Cursor& b) const {
    const auto right_side = [&](int i) { return load(b, i); };
    Real before = Real{} + 1;
    for (int round = 0; round < job_.refinements; ++round) {
      const Real error = correct(job_, team_, matrix_, right_side, x_.data);
      if (!Precision<Element>::is_single && !Team::any(error * error - epsilon * before)) break;
      before = error;
    }
  }

  /// Also sets the scales.
  WHERRY_SPARSE_INLINE Errors check(const Cursor (&b)[own]) const {
    const auto [rank, size] = team_.in_column();
    const Columns<Value, own> x = x_;
    const bool is_refined = Team::may_refine && job_.refinements > 0;
    Real x_norms[own] = {};
    Real units[own];  // in which each x has the norm 1
    for (int p = rank; p < job_.elimination.n; p += size) {
      for (int c = 0; c < own; ++c) x_norms[c] = larger(x_norms[c], at_least(x[p][c]));
    }
    for (int c = 0; c < own; ++c) {
      x_norms[c] = team_.worst_in_column(x_norms[c]);
      units[c] = x_norms[c] > Real{} ? reciprocal(x_norms[c]) : Real{};
    }

    Errors found{Real{}, Real{} + epsilon, Real{} + 1, Real{} + 1};
    Real fault{};
    Real is_unstable{};
    Real least_norm = Real{} + static_cast<Element>(INFINITY);
    WHERRY_SPARSE_ROLLED
    for (int first = 0; first < job_.elimination.n; first += size) {
      // Threads beyond the last row repeat it, since all must take part in `worst_in_row`.
      const int i = smaller(first + rank, job_.elimination.n - 1);
      team_.look_ahead();
      Real norm{};
      Value residuals[own];
      Real b_sizes[own];
      Real terms[own];
      for (int c = 0; c < own; ++c) terms[c] = b_sizes[c] = at_least(residuals[c] = load(b[c], i));
      matrix_.along_row(i, [&](const Value& value, int position) {
        norm += at_least(value);
        for (int c = 0; c < own; ++c) {
          subtract(residuals[c], value, x[position][c]);
          terms[c] += at_least(value) * at_least(x[position][c]);
        }
      });
      least_norm = smaller(least_norm, norm);
      Real most_miss{};
      Real most_scale{};
      Real least_scale = Real{} + static_cast<Element>(INFINITY);
      for (int c = 0; c < own; ++c) {
        const Real bound = norm * x_norms[c] + b_sizes[c];
        Real miss = at_most(residuals[c]);
        fault += taint(bound + miss);
        raise_to_ratio(found.backward, miss, bound);

        miss *= units[c];
        // The floor lets a probe reach the rows where x is 0.
        Real scale = terms[c] * units[c] + norm * (epsilon * epsilon * epsilon);
        if (is_refined) scale = b_sizes[c] > Real{} ? scale : allowing_noise(scale, miss, norm);
        is_unstable = miss > scale * most_own_error ? Real{} + 1 : is_unstable;
        most_miss = larger(most_miss, miss);
        most_scale = larger(most_scale, scale);
        if (team_.columns() == 1) continue;
        scale = b_sizes[c] > Real{} ? scale : larger(scale, norm * Screen<Team>::most_share);
        least_scale = terms[c] > Real{} ? smaller(least_scale, scale) : least_scale;
      }
      most_scale = team_.worst_in_row(most_scale);
      if (team_.column() == 0 && i == first + rank) matrix_.scales()[i] = most_scale;
      Team::raise_to_rough_ratio(found.noise, most_miss, most_scale);
      if (team_.columns() > 1) Team::raise_to_rough_ratio(found.spread, most_scale, least_scale);
    }
    for (int c = 0; c < own; ++c) {
      const Real least_row = x_norms[c] > Real{} ? least_norm * x_norms[c] : Real{} + 1;
      fault = least_row < Precision<Element>::least ? unsuited<Real>() : fault + taint(units[c]);
    }
    found.backward = larger(found.backward, is_unstable) + fault;
    if (is_refined) found.change = last_change() * units[0];
    return found;
  }

 private:
  /// Where x should be 0, fill leaves a residual that is as large as the terms, and that refinement
  /// cannot remove. The row gets the scale at which that is rounding, if its norm allows.
  WHERRY_SPARSE_INLINE static Real allowing_noise(Real scale, Real miss, Real norm) {
    return miss > scale * most_own_error ? larger(scale, smaller(miss / epsilon, norm)) : scale;
  }

  WHERRY_SPARSE_INLINE Value load(const Cursor& b, int i) const {
    return conjugate_if(job_.conjugates, b.load(i));
  }

  /// After the scales are set.
  WHERRY_SPARSE_INLINE Real last_change() const {
    const auto [rank, size] = team_.all();
    const Value* const correction = matrix_.correction();
    Real change{};
    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < job_.elimination.n; i += size) {
      Real terms{};
      matrix_.along_row(i, [&](const Value& value, int position) {
        terms += at_least(value) * at_least(correction[position]);
      });
      raise_to_ratio(change, terms, matrix_.scales()[i]);
      change = larger(change, at_most(correction[i]));
    }
    return change;
  }

  const Job& job_;
  const Team& team_;
  const Matrix<Team>& matrix_;
  Columns<Value, own> x_;
};

}  // namespace wherry::detail::sparse
