#pragma once

// Factors, solves and checks one system, on every space. A `Team` is the threads that do so:
//   Element, Real, Value     the caller's real type, and the types that a thread computes with
//   is_one_thread            on the host, whose values are SIMD vectors of several systems
//   columns()                how many right-hand sides it solves at once
//   column(), own_columns    the first of those that are this thread's, and their number: 1 to
//   refine all(), in_column()       this thread's share of the team, and of those with its columns
//   barrier(), in_levels(width, fn)
//   worst(r), worst_in_column(r), exceeds(r, limit)    reductions of sizes, which all threads call
//   open(rows, column)       the system's part of an array, with load(i) and store(i, value)
//   look_ahead()             a chance to fetch a little of the next system
//   give_verdict(r)

#include "kernels/matrix.hpp"

namespace wherry::detail::sparse {

template <class Team>
class System {
  using Element = typename Team::Element;
  using Real = typename Team::Real;
  using Value = typename Team::Value;
  using Cursor = typename Team::Cursor;
  static constexpr int own = Team::own_columns;

 public:
  WHERRY_SPARSE_INLINE System(const Job& job, const Team& team, const Workspace& layout,
                              Real* space)
      : job_(job), team_(team), layout_(layout), matrix_(job, team, layout, space) {}

  WHERRY_SPARSE_INLINE void run() const {
    matrix_.load();
    Real error = job_.is_factored ? Real{} : matrix_.factor();

    // Large multipliers and growth can leave errors that a large unknown hides from the usual
    // check. So they fail, and in the refining pass their system has to meet a stricter one.
    Real doubt{};
    if (!job_.is_factored || job_.sweep.is_transposed || job_.refinements > 0) {
      doubt = matrix_.doubt_of_factors();
      if (job_.refinements > 0) {
        doubt = team_.worst(doubt);
      } else {
        error += doubt;
      }
    }
    Real is_ill{};
    for (std::int64_t first = 0; first < job_.right_hand_sides; first += team_.columns()) {
      const Check check = solve(first + team_.column(), doubt);
      error = worse(error, check.error);
      for (int c = 0; c < own; ++c)
        is_ill = team_.worst_in_column(check.is_sound[c]) > Real{} ? is_ill : Real{} + 1;
      team_.barrier();
    }
    error = team_.worst(error);
    team_.give_verdict(team_.worst(is_ill) > Real{} ? -error : error);
    team_.barrier();
  }

 private:
  /// What this thread's rows show.
  struct Check {
    Real error;
    Real is_sound[own];  // 1 if b is not too small for ‖A‖‖x‖
  };

  WHERRY_SPARSE_INLINE Columns<Value, own> columns_at(std::int64_t offset) const {
    return {matrix_.part(offset) + team_.column(), team_.columns()};
  }

  WHERRY_SPARSE_INLINE Value load(const Cursor& b, int i) const {
    return conjugate_if(job_.conjugates, b.load(i));
  }

  WHERRY_SPARSE_INLINE void substitute(Columns<Value, own> x) const {
    const Sweep& sweep = job_.sweep;
    team_.barrier();
    run_program<false>(team_, team_.in_column(), sweep.before_tail, matrix_.factors(), x);
    if (job_.elimination.tail.size == 0) return;
    const Square<Value> dense = matrix_.tail(sweep.is_transposed);
    const Columns<Value, own> in_tail{x[job_.elimination.tail.position], x.pitch};
    substitute_dense<1>(team_, dense, sweep.is_transposed, in_tail);
    substitute_dense<-1>(team_, dense, !sweep.is_transposed, in_tail);
    run_program<false>(team_, team_.in_column(), sweep.after_tail, matrix_.factors(), x);
  }

  /// Keeps a row's residual for the refinement. Returns 1 if the row is in doubt, and the residual
  /// is too large for the row's own terms, which no other unknown can inflate.
  WHERRY_SPARSE_INLINE Real check_strictly(int i, int c, const Value& b, const Value& residual,
                                           Real doubt) const {
    const Columns<Value, own> x = columns_at(layout_.solution);
    columns_at(layout_.residual)[job_.sweep.position_of_equation[i]][c] = residual;
    Real terms = at_least(b);
    matrix_.along_row(i, [&](const Value& value, int position) {
      terms += at_least(value) * at_least(x[position][c]);
    });
    const auto tolerance = static_cast<Element>(job_.limits.backward_error);
    return at_most(residual) > terms * tolerance ? doubt : Real{};
  }

  template <bool refines>
  WHERRY_SPARSE_INLINE Check check(const Cursor (&b)[own], Real doubt) const {
    const auto [rank, size] = team_.in_column();
    const Columns<Value, own> x = columns_at(layout_.solution);
    Real x_norms[own] = {};
    for (int p = rank; p < job_.elimination.n; p += size) {
      for (int c = 0; c < own; ++c) x_norms[c] = larger(x_norms[c], at_least(x[p][c]));
    }
    for (int c = 0; c < own; ++c) x_norms[c] = team_.worst_in_column(x_norms[c]);

    const auto amplification = static_cast<Element>(job_.limits.amplification);
    Check found{};
    Real fault{};
    Real least_norm = Real{} + static_cast<Element>(INFINITY);
    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < job_.elimination.n; i += size) {
      team_.look_ahead();
      const Real norm = matrix_.norms()[job_.sweep.position_of_equation[i]];
      least_norm = norm < least_norm ? norm : least_norm;
      Value residuals[own];
      Real b_sizes[own];
      for (int c = 0; c < own; ++c) b_sizes[c] = at_least(residuals[c] = load(b[c], i));
      matrix_.along_row(i, [&](const Value& value, int position) {
        for (int c = 0; c < own; ++c) subtract(residuals[c], value, x[position][c]);
      });
      for (int c = 0; c < own; ++c) {
        const Real reach = norm * x_norms[c];
        const Real bound = reach + b_sizes[c];
        const Real miss = at_most(residuals[c]);
        fault += taint(bound + miss);
        raise_to_ratio(found.error, miss, bound);
        found.is_sound[c] = b_sizes[c] * amplification >= reach ? Real{} + 1 : found.is_sound[c];
        if constexpr (refines)
          found.error =
              larger(found.error, check_strictly(i, c, load(b[c], i), residuals[c], doubt));
      }
    }
    for (int c = 0; c < own; ++c) {
      const Real least_row = x_norms[c] > Real{} ? least_norm * x_norms[c] : Real{} + 1;
      fault = least_row < static_cast<Element>(job_.limits.row_size) ? unsuited<Real>() : fault;
    }
    found.error += fault;
    return found;
  }

  /// Columns beyond the last right-hand side repeat it, since all must reach the barriers.
  WHERRY_SPARSE_INLINE Check solve(std::int64_t first, Real doubt) const {
    const auto [rank, size] = team_.in_column();
    const int n = job_.elimination.n;
    const std::int64_t last = job_.right_hand_sides - 1;
    Cursor b[own];
    for (int c = 0; c < own; ++c) b[c] = team_.open(job_.b, first + c < last ? first + c : last);
    const Columns<Value, own> x = columns_at(layout_.solution);
    WHERRY_SPARSE_UNROLL
    for (int i = rank; i < n; i += size) {
      team_.look_ahead();
      Value* const row = x[job_.sweep.position_of_equation[i]];
      for (int c = 0; c < own; ++c) row[c] = load(b[c], i);
    }

    Check found{};
    for (int round = 0;; ++round) {
      const Columns<Value, own> solved =
          columns_at(round == 0 ? layout_.solution : layout_.residual);
      substitute(solved);
      if (own > 1 || job_.refinements == 0) {
        found = check<false>(b, doubt);
        break;
      }
      for (int p = rank; p < n && round > 0; p += size) {
        for (int c = 0; c < own; ++c) x[p][c] = x[p][c] + solved[p][c];
      }
      team_.barrier();
      found = check<own == 1>(b, doubt);
      if (round == job_.refinements) break;
      if (!team_.exceeds(found.error, static_cast<Element>(job_.limits.backward_error))) break;
    }

    if (first > last) return found;
    Cursor results[own];
    for (int c = 0; c < own; ++c)
      results[c] = team_.open(job_.x, first + c < last ? first + c : last);
    WHERRY_SPARSE_UNROLL
    for (int j = rank; j < n; j += size) {
      team_.look_ahead();
      const Value* const row = x[job_.sweep.position_of_unknown[j]];
      for (int c = 0; c < own; ++c) results[c].store(j, conjugate_if(job_.conjugates, row[c]));
    }
    return found;
  }

  const Job& job_;
  const Team& team_;
  const Workspace& layout_;
  Matrix<Team> matrix_;
};

}  // namespace wherry::detail::sparse
