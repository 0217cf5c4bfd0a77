#pragma once

// Factors, solves and checks one system, on every space. A `Team` is the threads that do so:
//   Element, Real, Value     the caller's real type, and the types that a thread computes with
//   is_one_thread            on the host, whose values are SIMD vectors of several systems
//   all(), in_column()       this thread's share of the team, and of those on its right-hand side
//   column(), columns()      which of the right-hand sides being solved is this thread's
//   barrier()
//   worst(r), worst_in_column(r), exceeds(r, limit)      reductions that every thread calls
//   open(rows)               the system's row of an array, with load(offset) and store(offset, v)
//   look_ahead()             a chance to fetch a little of the next system
//   give_verdict(r)

#include "sparse/kernel/dense.hpp"

namespace wherry::detail::sparse {

template <class Team>
class System {
  using Element = typename Team::Element;
  using Real = typename Team::Real;
  using Value = typename Team::Value;

 public:
  WHERRY_SPARSE_INLINE System(const Job& job, const Team& team, const Workspace& layout,
                              Real* space)
      : job_(job), team_(team), layout_(layout), space_(space), values_(team.open(job.values)) {}

  WHERRY_SPARSE_INLINE void run() {
    if (job_.is_factored) load_factors();
    job_.elimination.next_duplicate.count > 0 ? load_matrix<true>() : load_matrix<false>();
    if (copies_matrix()) team_.barrier();
    measure_rows();
    team_.barrier();

    Real error{};
    if (!job_.is_factored) error = factor();
    // Large multipliers can leave errors that a large unknown hides from the usual check. A
    // solution made with them goes to the refining pass, and there meets a strict one.
    if (!job_.is_factored || job_.sweep.is_transposed || job_.refinements > 0) {
      const Real doubt = doubt_of_multipliers();
      if (job_.refinements > 0) {
        doubt_ = team_.worst(doubt);
      } else {
        error += doubt;
      }
    }
    Real is_ill{};
    for (std::int64_t first = 0; first < job_.right_hand_sides; first += team_.columns()) {
      const Check check = solve(first + team_.column());
      error = worse(error, check.error);
      is_ill = team_.worst_in_column(check.margin) < Real{} ? Real{} + 1 : is_ill;
      team_.barrier();
    }
    error = team_.worst(error);
    team_.give_verdict(team_.worst(is_ill) > Real{} ? -error : error);
    team_.barrier();
  }

 private:
  struct Check {
    Real error;
    Real margin;  // negative in every row if the system is ill-conditioned
  };

  WHERRY_SPARSE_INLINE Value* part(std::int64_t offset) const {
    return reinterpret_cast<Value*>(space_ + offset);
  }
  WHERRY_SPARSE_INLINE Value* factors() const { return part(0); }
  WHERRY_SPARSE_INLINE Real* norms() const { return space_ + layout_.norms; }
  WHERRY_SPARSE_INLINE Column<Value> column(std::int64_t offset) const {
    return {part(offset) + team_.column(), team_.columns()};
  }
  template <class T>
  WHERRY_SPARSE_INLINE const T* table(const Table<T>& list) const {
    return list.in(job_.tables);
  }

  WHERRY_SPARSE_INLINE Square<Value> tail(bool is_transposed) const {
    const DenseTail& tail = job_.elimination.tail;
    return {factors(), tail.size, is_transposed ? 1 : tail.pitch,
            is_transposed ? tail.pitch : 1};
  }

  WHERRY_SPARSE_INLINE bool copies_matrix() const {
    return Team::is_one_thread || layout_.copies_matrix;
  }

  template <bool has_duplicates>
  WHERRY_SPARSE_INLINE Value entry(int k) const {
    Value sum = values_.load(k * job_.values.element);
    if constexpr (has_duplicates) {
      const int* const next = table(job_.elimination.next_duplicate);
      for (k = next[k]; k != Step::none; k = next[k])
        sum = sum + values_.load(k * job_.values.element);
    }
    return sum;
  }

  /// Calls `visit(value, position)` for the entries of a row.
  template <class Visit>
  WHERRY_SPARSE_INLINE void along_row(int i, const Visit& visit) const {
    const int begin = table(job_.sweep.row_starts)[i];
    const int end = table(job_.sweep.row_starts)[i + 1];
    const Term* const terms = table(copies_matrix() ? job_.sweep.copied_terms : job_.sweep.given_terms);
    if (copies_matrix()) {
      WHERRY_SPARSE_ROLLED
      for (int t = begin; t < end; ++t) {
        const Term term = terms[t];
        visit(factors()[term.source], term.position);
      }
    } else if (job_.elimination.next_duplicate.count > 0) {
      for (int t = begin; t < end; ++t) visit(entry<true>(terms[t].source), terms[t].position);
    } else {
      WHERRY_SPARSE_UNROLL
      for (int t = begin; t < end; ++t) {
        const Term term = terms[t];
        visit(entry<false>(term.source), term.position);
      }
    }
  }

  template <bool has_duplicates>
  WHERRY_SPARSE_INLINE void load_matrix() const {
    if (job_.is_factored && !copies_matrix()) return;
    const Elimination& plan = job_.elimination;
    const auto [rank, size] = team_.all();
    WHERRY_SPARSE_UNROLL
    for (int k = rank; k < plan.entries; k += size) {
      const Destination to = table(plan.destinations)[k];
      if (has_duplicates && to.slot == Step::none) continue;
      const Value value = entry<has_duplicates>(k);
      if (!job_.is_factored) factors()[to.slot] = value;
      if (copies_matrix() && to.copy != to.slot) factors()[to.copy] = value;
    }
    if (job_.is_factored) return;
    for (int k = rank; k < plan.fill.count; k += size) factors()[table(plan.fill)[k]] = Value{};
  }

  WHERRY_SPARSE_INLINE void load_factors() const {
    const auto stored = team_.open(job_.factors);
    const auto [rank, size] = team_.all();
    WHERRY_SPARSE_UNROLL
    for (int s = rank; s < job_.elimination.slots; s += size) factors()[s] = stored.load(s);
  }

  WHERRY_SPARSE_INLINE void measure_rows() const {
    const auto [rank, size] = team_.all();
    for (int i = rank; i < job_.elimination.n; i += size) {
      Real norm{};
      along_row(i, [&](const Value& value, int /*position*/) { norm += at_least(value); });
      norms()[table(job_.sweep.position_of_equation)[i]] = norm;
    }
  }

  /// Returns NaN in some thread if a pivot is zero or a factor is not finite.
  WHERRY_SPARSE_INLINE Real factor() const {
    const Elimination& plan = job_.elimination;
    const auto [rank, size] = team_.all();
    run_program<true>(team_, team_.all(), plan.program, job_.tables, factors(),
                      Column<Value>{factors(), 1});
    const Square<Value> dense = tail(false);
    factor_dense(team_, dense);

    // Whatever is wrong with the pivots shows in a solution. Without one, look at everything.
    Real fault{};
    if (job_.right_hand_sides == 0) {
      for (int s = rank; s < plan.slots; s += size) fault += taint(at_most(factors()[s]));
      for (int p = rank; p < plan.n; p += size) fault += taint(norms()[p]);
    }
    if (job_.factors.data != nullptr) {
      const auto stored = team_.open(job_.factors);
      for (int s = rank; s < plan.slots; s += size) stored.store(s, factors()[s]);
    }
    return fault;
  }

  /// Returns 1 in some thread if a multiplier of the row-scaled matrix is too large, and else 0.
  WHERRY_SPARSE_INLINE Real doubt_of_multipliers() const {
    const auto [rank, size] = team_.all();
    const auto limit = static_cast<Element>(job_.limits.multiplier);
    Real most{};
    const auto weigh = [&](const Value& multiplier, int from, int to) {
      most = worse(most, at_most(multiplier) * norms()[from] - limit * norms()[to]);
    };
    for (int m = rank; m < job_.sweep.multipliers.count; m += size) {
      const Multiplier each = table(job_.sweep.multipliers)[m];
      const Value value = factors()[each.slot];
      weigh(each.pivot == Step::none ? value : value * factors()[each.pivot], each.from, each.to);
    }
    const bool is_transposed = job_.sweep.is_transposed;
    const Square<Value> dense = tail(is_transposed);
    const int first = job_.elimination.tail.position;
    const int across = size < 16 ? size : 16;
    for (int i = 1 + rank / 16; i < dense.size; i += (size + 15) / 16) {
      for (int k = rank & (across - 1); k < i; k += across)
        weigh(is_transposed ? dense(i, k) * dense(k, k) : dense(i, k), first + k, first + i);
    }
    return most <= Real{} ? Real{} : Real{} + 1;
  }

  WHERRY_SPARSE_INLINE void substitute(Column<Value> x) const {
    const Sweep& sweep = job_.sweep;
    team_.barrier();
    run_program<false>(team_, team_.in_column(), sweep.before_tail, job_.tables, factors(), x);
    if (job_.elimination.tail.size == 0) return;
    const Square<Value> dense = tail(sweep.is_transposed);
    const Column<Value> in_tail{&x[job_.elimination.tail.position], x.pitch};
    substitute_dense<1>(team_, dense, sweep.is_transposed, in_tail);
    substitute_dense<-1>(team_, dense, !sweep.is_transposed, in_tail);
    run_program<false>(team_, team_.in_column(), sweep.after_tail, job_.tables, factors(), x);
  }

  /// This thread's part of the check of a solution. `b(i)` is the right-hand side.
  template <class RightHandSide>
  WHERRY_SPARSE_INLINE Check check(const RightHandSide& b) const {
    const auto [rank, size] = team_.in_column();
    const Column<Value> x = column(layout_.solution);
    Real x_norm{};
    for (int p = rank; p < job_.elimination.n; p += size) x_norm = larger(x_norm, at_least(x[p]));
    x_norm = team_.worst_in_column(x_norm);

    Check found{Real{}, Real{} - 1};
    Real fault{};
    for (int i = rank; i < job_.elimination.n; i += size) {
      const int p = table(job_.sweep.position_of_equation)[i];
      Value residual = b(i);
      const Real b_size = at_least(residual);
      along_row(i, [&](const Value& value, int position) { subtract(residual, value, x[position]); });
      team_.look_ahead();

      const Real reach = norms()[p] * x_norm;
      const Real bound = reach + b_size;
      const Real miss = at_most(residual);
      fault += taint(bound + miss);
      found.error = larger(found.error, miss / (miss > Real{} ? bound : Real{} + 1));
      found.margin = larger(found.margin, b_size * static_cast<Element>(job_.limits.growth) - reach);
      if (job_.refinements > 0) {
        column(layout_.residual)[p] = residual;
        // Against the row's own terms, which no other unknown can inflate.
        Real own = b_size;
        along_row(i, [&](const Value& value, int position) {
          own += at_least(value) * at_least(x[position]);
        });
        const Real doubtful_miss = miss * doubt_;
        found.error = doubtful_miss > own * static_cast<Element>(job_.limits.backward_error)
                          ? Real{} + 1
                          : found.error;
      }
    }
    found.error += fault;
    return found;
  }

  /// Threads beyond the last right-hand side repeat it, since all must reach the barriers.
  WHERRY_SPARSE_INLINE Check solve(std::int64_t wanted) const {
    const auto [rank, size] = team_.in_column();
    const int n = job_.elimination.n;
    const std::int64_t r = wanted < job_.right_hand_sides ? wanted : job_.right_hand_sides - 1;
    const auto given_b = team_.open(job_.b);
    const auto b = [&](int i) {
      return conjugate_if(job_.conjugates, given_b.load(i * job_.b.element + r * job_.b.column));
    };
    const Column<Value> x = column(layout_.solution);
    const Column<Value> correction = column(layout_.residual);
    WHERRY_SPARSE_UNROLL
    for (int i = rank; i < n; i += size) x[table(job_.sweep.position_of_equation)[i]] = b(i);

    Check found{};
    for (int round = 0;; ++round) {
      substitute(round == 0 ? x : correction);
      if (round > 0) {
        for (int p = rank; p < n; p += size) x[p] = x[p] + correction[p];
        team_.barrier();
      }
      found = check(b);
      if (round == job_.refinements) break;
      if (!team_.exceeds(found.error, static_cast<Element>(job_.limits.backward_error))) break;
    }

    if (r != wanted) return found;
    const auto result = team_.open(job_.x);
    WHERRY_SPARSE_UNROLL
    for (int j = rank; j < n; j += size) {
      result.store(j * job_.x.element + r * job_.x.column,
                   conjugate_if(job_.conjugates, x[table(job_.sweep.position_of_unknown)[j]]));
    }
    return found;
  }

  const Job& job_;
  const Team& team_;
  const Workspace& layout_;
  Real* space_;
  typename Team::Cursor values_;
  Real doubt_{};
};

}  // namespace wherry::detail::sparse
