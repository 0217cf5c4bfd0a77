#pragma once

// Factors, solves and checks one system, on every space. A `Team` is the threads that do so:
//   Element, Real, Value     the caller's real type, and the types that a thread computes with
//   is_one_thread            on the host, whose values are SIMD vectors of several systems
//   may_refine               whether it has the code for that, which costs a GPU registers
//   columns()                how many right-hand sides it solves at once
//   column(), own_columns    the first of those that are this thread's, and their number
//   all(), in_column()       this thread's share of the team, and of those with its columns
//   barrier(), in_levels(width, fn)
//   worst(r), worst_in_column(r)    reductions of sizes, which all threads call
//   worst_in_row(r)          the same over the threads that have one row in different columns
//   any(r)                   whether r is positive in any of this thread's systems
//   raise_to_rough_ratio(largest, a, b)    like `raise_to_ratio`, but up to an eighth too large
//   open(rows, column)       the system's part of an array, with load(i) and store(i, value)
//   look_ahead()             a chance to fetch a little of the next system
//   give(offset, r)          stores a result, that far after the system's verdict

#include "kernels/residuals.hpp"

namespace wherry::detail::sparse {

template <class Team>
class System {
  using Element = typename Team::Element;
  using Real = typename Team::Real;
  using Value = typename Team::Value;
  using Cursor = typename Team::Cursor;
  using Errors = typename Residuals<Team>::Errors;
  static constexpr int own = Team::own_columns;

 public:
  WHERRY_SPARSE_INLINE System(const Job& job, const Team& team, const Workspace& layout,
                              Real* space)
      : job_(job), team_(team), layout_(layout), matrix_(job, team, layout, space) {}

  WHERRY_SPARSE_INLINE void run() const {
    matrix_.load();
    if (!job_.is_factored) matrix_.factor();
    const Real yes = Real{} + 1;
    Real verdict{};
    Real is_doubtful{};
    Real forward_error{};
    std::int64_t first = 0;
    do {
      const Errors errors =
          job_.right_hand_sides > 0 ? solve(first + team_.column()) : residuals().scale_for_ones();
      verdict = worse(verdict, team_.worst(errors.backward));
      const Real noise = team_.worst(errors.noise);
      // The row with the most spread is rarely the one that the probe moves most.
      const Real spread = team_.columns() > 1 ? larger(team_.worst(errors.spread) / 4, yes) : yes;
      const Real change =
          Team::may_refine && job_.refinements > 0 ? team_.worst(errors.change) : errors.change;

      const Real is_open = verdict <= static_cast<Element>(job_.tolerance) ? yes : Real{};
      const auto screened =
          Screen<Team>(job_, team_, matrix_, matrix_.part(layout_.solution), first)
              .run(is_open, noise * spread, change);
      verdict = is_open > screened.has_passed ? yes : verdict;
      is_doubtful = is_open > screened.has_passed ? screened.is_sensitive : is_doubtful;
      forward_error = larger(forward_error, screened.forward_error);
      team_.barrier();
      first += team_.columns();
    } while (first < job_.right_hand_sides);
    team_.give(0, is_doubtful > Real{} ? -yes : verdict);
    if (job_.estimates_error) team_.give(job_.count, forward_error);
  }

 private:
  WHERRY_SPARSE_INLINE Columns<Value, own> solution() const {
    return {matrix_.part(layout_.solution) + team_.column(), team_.columns()};
  }

  WHERRY_SPARSE_INLINE Residuals<Team> residuals() const {
    return {job_, team_, matrix_, solution()};
  }

  /// Columns beyond the last right-hand side repeat it, since all must reach the barriers.
  WHERRY_SPARSE_INLINE Errors solve(std::int64_t first) const {
    const auto [rank, size] = team_.in_column();
    const int n = job_.elimination.n;
    const std::int64_t last = job_.right_hand_sides - 1;
    Cursor b[own];
    for (int c = 0; c < own; ++c) b[c] = team_.open(job_.b, first + c < last ? first + c : last);
    const Columns<Value, own> x = solution();
    WHERRY_SPARSE_UNROLL
    for (int i = rank; i < n; i += size) {
      team_.look_ahead();
      Value* const row = x[job_.sweep.position_of_equation[i]];
      for (int c = 0; c < own; ++c) row[c] = conjugate_if(job_.conjugates, b[c].load(i));
    }

    matrix_.substitute(team_.in_column(), x);
    if constexpr (Team::may_refine) residuals().refine(b[0]);
    const Errors found = residuals().check(b);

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
