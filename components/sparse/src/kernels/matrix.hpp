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

  /// Room for a vector, in a pass that refines.
  WHERRY_SPARSE_INLINE Value* correction() const { return part(layout_.residual); }

  /// For each of the operator's rows, the size that errors in it are measured against.
  WHERRY_SPARSE_INLINE Real* scales() const { return space_ + layout_.scales; }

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

  /// Reads the values, and the factors if they are stored.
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
    team_.barrier();
  }

  WHERRY_SPARSE_INLINE void factor() const {
    const auto [rank, size] = team_.all();
    const Elimination& plan = job_.elimination;
    run_program<true>(team_, team_.all(), plan.program, factors(), Columns<Value, 1>{factors(), 1});
    factor_dense(team_, tail(false));
    if (job_.factors.data == nullptr) return;
    const auto stored = team_.open(job_.factors, 0);
    for (int s = rank; s < plan.slots; s += size) stored.store(s, factors()[s]);
  }

  /// Solves in place, among the threads of `share`. All of the team must call it.
  template <int own>
  WHERRY_SPARSE_INLINE void substitute(Share share, Columns<Value, own> x) const {
    const Sweep& sweep = job_.sweep;
    team_.barrier();
    run_program<false>(team_, share, sweep.before_tail, factors(), x);
    if (job_.elimination.tail.size == 0) return;
    const Square<Value> dense = tail(sweep.is_transposed);
    const Columns<Value, own> in_tail{x[job_.elimination.tail.position], x.pitch};
    substitute_dense<1>(team_, share, dense, sweep.is_transposed, in_tail);
    substitute_dense<-1>(team_, share, dense, !sweep.is_transposed, in_tail);
    run_program<false>(team_, share, sweep.after_tail, factors(), x);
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
