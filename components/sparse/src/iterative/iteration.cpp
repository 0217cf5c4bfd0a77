#include "iterative/iteration.hpp"

#include <mutex>
#include <set>

#include "call/launches.hpp"
#include "device/runtime.hpp"
#include "direct/fallback_chain.hpp"
#include "iterative/column.hpp"
#include "iterative/system.hpp"

namespace wherry::detail::sparse {

/// Kokkos Kernels holds Views, which must not outlive Kokkos as a solver may.
struct Iteration::Kept {
  struct Registry {
    std::mutex mutex;
    std::set<Kept*> all;
  };
  static Registry& registry() {
    static auto* const one = new Registry;  // a static solver may be destroyed last
    return *one;
  }

  explicit Kept(Space given) : space(given) {
    at_kokkos_finalize(FinalizeStep::solvers, [] {
      const std::lock_guard lock(registry().mutex);
      for (Kept* each : registry().all) each->matrix.reset();
    });
    const std::lock_guard lock(registry().mutex);
    registry().all.insert(this);
  }
  ~Kept() {
    const std::lock_guard lock(registry().mutex);
    registry().all.erase(this);
  }
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;

  Space space;
  std::optional<Loaded> matrix;
  std::int64_t stored_member = -1;  // whose values the matrix holds
  Op op = Op::none;
};

Iteration::Iteration() = default;
Iteration::~Iteration() = default;

std::int64_t Iteration::most_bytes(const Problem& problem) {
  const std::int64_t n = problem.structure->n;
  const auto restart = static_cast<int>(std::min<std::int64_t>(problem.options.restart, n));
  const std::int64_t work =
      std::max(krylov_vectors(Method::gmres, restart), krylov_vectors(Method::bicgstab, restart));
  return (std::int64_t{2} * Column::vectors + work) * n * (is_complex(problem.scalar) ? 16 : 8);
}

void Iteration::forget_values() {
  for (const auto& kept : kept_) {
    if (kept != nullptr) kept->stored_member = -1;
  }
}

Iteration::Kept& Iteration::kept_for(const Context& context) {
  const bool transposed = context.op != Op::none;
  auto& kept = kept_[transposed ? 1 : 0];
  const Space space = space_that_runs(context.call.queue.space);
  if (kept == nullptr || kept->space != space) kept = std::make_unique<Kept>(space);
  if (!kept->matrix) kept->matrix.emplace(context.call, context.problem, transposed);
  kept->matrix->algebra().enter(context.call);
  return *kept;
}

/// Returns the members that KLU has to solve.
Members Iteration::iterate_each(const Context& context, const Job& job, std::int64_t first,
                                const Members& members) {
  const auto& [call, problem, pivots, stored, outcome, task, op, starts_from_x] = context;
  Kept& kept = kept_for(context);
  Members stalled;
  for (int k = 0; k < members.count(); ++k) {
    allow_interruption();
    const std::int64_t number = first + members[k];
    const std::int64_t in_store = task == Task::factor_solve ? -1 : stored.number_of(number);
    const bool shares_stalled_values = job.values.member == 0 && !stalled.empty();
    if (shares_stalled_values ||
        (task == Task::solve && stored.klu_factors[op == Op::none ? 0 : 1].count(in_store) > 0)) {
      stalled.add(members[k]);
      continue;
    }
    const auto own = [&](const Rows& rows) { return member_of(rows, members[k], job.scalar); };
    const bool is_loaded = in_store >= 0 ? kept.stored_member == in_store && kept.op == op
                                         : k > 0 && job.values.member == 0;
    if (!is_loaded) {
      kept.stored_member = -1;
      kept.matrix->load(own(job.values), op == Op::adjoint);
      kept.stored_member = in_store;
      kept.op = op;
    }
    const Iterated result =
        iterate(call, problem, *kept.matrix, {{}, own(job.b), own(job.x), job.right_hand_sides, op},
                number, starts_from_x);
    outcome.efforts[number] = result.effort;
    if (task == Task::factor) stored.members[in_store] = {nullptr, true};
    if (result.goes_to_klu) {
      stalled.add(members[k]);
      continue;
    }
    record(outcome, number, result.finding);
    outcome.refined += result.was_refined ? 1 : 0;
    outcome.method = later_of(outcome.method, result.effort.method);
  }
  return stalled;
}

void Iteration::settle(const Context& context, const Job& job, std::int64_t first,
                       const Members& members) {
  Outcome& outcome = context.outcome;
  outcome.efforts.resize(outcome.statuses.size(), {context.problem.method});
  if (members.empty()) return;
  Members stalled;
  try {
    stalled = iterate_each(context, job, first, members);
  } catch (...) {
    // Kokkos Kernels may have left a preconditioner half made.
    for (auto& kept : kept_) kept.reset();
    throw;
  }
  give_to_klu(context, job, first, stalled, false);
  for (int k = 0; k < stalled.count(); ++k) {
    outcome.efforts[first + stalled[k]].method = Method::klu;
    outcome.efforts[first + stalled[k]].preconditioner = Preconditioner::none;
    outcome.method = Method::klu;
  }
}

}  // namespace wherry::detail::sparse
