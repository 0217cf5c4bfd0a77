#pragma once

// One system's matrix and factors in a team's workspace.

#include "kernels/dense.hpp"

namespace wherry::detail::sparse {

template <class Team>
class Matrix {
  using Real = typename Team::Real;
  using Value = typename Team::Value;

 public:
  WHERRY_SPARSE_INLINE Matrix(const Job& job, const Team& team, const Workspace& layout,
                              Real* space)
      : job_(job), team_(team), layout_(layout), space_(space), values_(team.open(job.values, 0)) {}

  WHERRY_SPARSE_INLINE Value* part(std::int64_t offset) const {
    return reinterpret_cast<Value*>(space_ + offset);
  }
  WHERRY_SPARSE_INLINE Value* factors() const { return part(0); }

  /// Of the operator's rows, by position.
  WHERRY_SPARSE_INLINE Real* norms() const { return space_ + layout_.norms; }

  WHERRY_SPARSE_INLINE Square<Value> tail(bool is_transposed) const {
    const DenseTail& tail = job_.elimination.tail;
    return {factors(), tail.size, is_transposed ? 1 : tail.pitch, is_transposed ? tail.pitch : 1};
  }

  /// Calls `visit(value, position)` for the entries of one of the operator's rows.
  template <class Visit>
  WHERRY_SPARSE_INLINE void along_row(int i, const Visit& visit) const {
    const Sweep& sweep = job_.sweep;
    const int begin = sweep.row_starts[i];
    const int end = sweep.row_starts[i + 1];
    if (is_copied()) {
      WHERRY_SPARSE_ROLLED
      for (int t = begin; t < end; ++t) {
        const Term term = sweep.copied_terms[t];
        visit(Value(factors()[term.source]), term.position);
      }
    } else if (has_duplicates()) {
      WHERRY_SPARSE_ROLLED
      for (int t = begin; t < end; ++t)
        visit(entry<true>(sweep.given_terms[t].source), sweep.given_terms[t].position);
    } else {
      WHERRY_SPARSE_UNROLL
      for (int t = begin; t < end; ++t) {
        const Term term = sweep.given_terms[t];
        visit(entry<false>(term.source), term.position);
      }
    }
  }

  /// Reads the values, and the factors if they are stored, and measures the rows.
  WHERRY_SPARSE_INLINE void load() const {
    const auto [rank, size] = team_.all();
    const Elimination& plan = job_.elimination;
    if (job_.is_factored) {
      const auto stored = team_.open(job_.factors, 0);
      WHERRY_SPARSE_UNROLL
      for (int s = rank; s < plan.slots; s += size) factors()[s] = stored.load(s);
    } else {
      for (int k = rank; k < plan.fill.count; k += size) factors()[plan.fill[k]] = Value{};
    }
    if (!job_.is_factored || is_copied()) has_duplicates() ? scatter<true>() : scatter<false>();
    if (is_copied()) team_.barrier();

    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < plan.n; i += size) {
      team_.look_ahead();
      Real norm{};
      along_row(i, [&](const Value& value, int /*position*/) { norm += at_least(value); });
      norms()[job_.sweep.position_of_equation[i]] = norm;
    }
    team_.barrier();
  }

  /// Returns 0, or NaN in some thread if a pivot has cancelled to rounding noise. Without a
  /// solution to show it, that also goes for a factor that is not finite.
  WHERRY_SPARSE_INLINE Real factor() const {
    const auto [rank, size] = team_.all();
    const Elimination& plan = job_.elimination;
    run_program<true>(team_, team_.all(), plan.program, factors(), Columns<Value, 1>{factors(), 1});
    factor_dense(team_, tail(false));

    Real fault{};
    const auto cancellation = static_cast<typename Team::Element>(job_.limits.cancellation);
    for (int p = rank; p < plan.pivot_entries.count; p += size) {
      const int k = plan.pivot_entries[p];
      const Destination at = plan.destinations[k];
      const Value given = is_copied()        ? factors()[at.copy]
                          : has_duplicates() ? entry<true>(k)
                                             : entry<false>(k);
      const Real loss = at_least(given) * at_least(factors()[at.slot]) * cancellation;
      fault = loss > Real{} + 1 ? unsuited<Real>() : fault;
    }
    if (job_.right_hand_sides == 0) {
      for (int s = rank; s < plan.slots; s += size) fault += taint(at_most(factors()[s]));
      for (int p = rank; p < plan.n; p += size) fault += taint(norms()[p]);
    }
    if (job_.factors.data != nullptr) {
      const auto stored = team_.open(job_.factors, 0);
      for (int s = rank; s < plan.slots; s += size) stored.store(s, factors()[s]);
    }
    return fault;
  }

  /// Returns 1 in some thread if the row-scaled operator's L or U has a large element, and else 0.
  WHERRY_SPARSE_INLINE Real doubt_of_factors() const {
    const auto [rank, size] = team_.all();
    const auto limit = static_cast<typename Team::Element>(job_.limits.multiplier);
    Real doubt{};
    const auto weigh = [&](const Value& multiplier, int from, int to) {
      const Real excess = at_most(multiplier) * norms()[from] - limit * norms()[to];
      doubt = excess <= Real{} ? doubt : Real{} + 1;
    };
    for (int m = rank; m < job_.sweep.multipliers.count; m += size) {
      const Multiplier each = job_.sweep.multipliers[m];
      const Value value = factors()[each.slot];
      weigh(each.pivot == Step::none ? value : value * factors()[each.pivot], each.from, each.to);
    }
    const Real one = Real{} + 1;
    const auto weigh_growth = [&](Real element, Real over_pivot, int row) {
      doubt = element <= limit * norms()[row] * over_pivot ? doubt : one;
    };
    for (int g = rank; g < job_.sweep.growths.count; g += size) {
      const Growth each = job_.sweep.growths[g];
      weigh_growth(each.slot == Step::none ? one : at_most(factors()[each.slot]),
                   each.pivot == Step::none ? one : at_least(factors()[each.pivot]), each.row);
    }

    const bool is_transposed = job_.sweep.is_transposed;
    const Square<Value> dense = tail(is_transposed);
    const int first = job_.elimination.tail.position;
    const Tiling tiling(team_.all());
    for (int i = tiling.rows.rank; i < dense.size; i += tiling.rows.size) {
      const Real over_pivot = at_least(dense(i, i));
      weigh_growth(one, over_pivot, first + i);
      for (int k = tiling.columns.rank; k < i; k += tiling.columns.size)
        weigh(is_transposed ? dense(i, k) * dense(k, k) : dense(i, k), first + k, first + i);
      for (int k = i + 1 + tiling.columns.rank; k < dense.size; k += tiling.columns.size)
        weigh_growth(at_most(dense(i, k)), is_transposed ? over_pivot : one, first + i);
    }
    return doubt;
  }

 private:
  WHERRY_SPARSE_INLINE bool is_copied() const {
    return Team::is_one_thread || layout_.copies_matrix;
  }
  WHERRY_SPARSE_INLINE bool has_duplicates() const {
    return job_.elimination.next_duplicate.count > 0;
  }

  template <bool adds_duplicates>
  WHERRY_SPARSE_INLINE Value entry(int k) const {
    Value sum = values_.load(k);
    if constexpr (adds_duplicates) {
      const Table<int>& next = job_.elimination.next_duplicate;
      for (k = next[k]; k != Step::none; k = next[k]) sum = sum + values_.load(k);
    }
    return sum;
  }

  template <bool adds_duplicates>
  WHERRY_SPARSE_INLINE void scatter() const {
    const auto [rank, size] = team_.all();
    WHERRY_SPARSE_UNROLL
    for (int k = rank; k < job_.elimination.entries; k += size) {
      const Destination to = job_.elimination.destinations[k];
      if (adds_duplicates && to.slot == Step::none) continue;
      const Value value = entry<adds_duplicates>(k);
      if (!job_.is_factored) factors()[to.slot] = value;
      if (is_copied() && to.copy != to.slot) factors()[to.copy] = value;
    }
  }

  const Job& job_;
  const Team& team_;
  const Workspace& layout_;
  Real* space_;
  typename Team::Cursor values_;
};

}  // namespace wherry::detail::sparse
