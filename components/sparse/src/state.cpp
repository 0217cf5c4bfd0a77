#include "state.hpp"

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "call/launches.hpp"

namespace wherry::detail::sparse {
namespace {

using Chunk = Batch::Chunk;

bool has_work(const Problem& problem, const Selection& selection) {
  return selection.members > 0 && problem.structure->n > 0;
}

}  // namespace

/// `describe(chunk, job)` points the job at the chunk's data.
template <class Describe>
void Engine::State::settle_chunks(const Context& context, Batch& batch, const Selection& selection,
                                  const Describe& describe) {
  if (!has_work(problem, selection)) return;
  Job job;
  job.scalar = problem.scalar;
  job.tolerance = problem.tolerance;
  job.estimates_error = problem.options.estimate_error && context.task != Task::factor;
  std::optional<FallbackChain> fallbacks;
  const auto start = [&](const Chunk& chunk) {
    describe(chunk, job);
    if (!iterates()) fallbacks.emplace(context, job, chunk.first, selection.in(chunk));
  };
  const auto settle = [&](const Chunk& chunk) {
    selection.prepare(context.outcome, problem.options);  // while a device works
    if (fallbacks) return fallbacks->settle();
    iteration.settle(context, job, chunk.first, selection.in(chunk));
  };
  batch.run(std::cref(start), std::cref(settle));
}

void Engine::State::solve(Context context, const Selection& selection, const Argument& values,
                          const Named& b, const Named& x, bool is_in_place, bool may_start_from_x) {
  context.starts_from_x =
      may_start_from_x && problem.method == Method::iterative && problem.options.start_from_x;
  Batch batch(context.call, problem.scalar, selection.members, table_bytes());
  const int in_values = batch.add(values, Access::in);
  const int in_b = batch.add(b.argument, Access::in, is_in_place);
  const int in_x =
      batch.add(x.argument, context.starts_from_x ? Access::inout : selection.result_access());
  const bool is_factored = context.task == Task::solve;
  const int in_factors =
      is_factored && stored.factors && !iterates() ? batch.add(stored.factors, Access::in) : -1;
  settle_chunks(context, batch, selection, [&](const Chunk& chunk, Job& job) {
    job.values = chunk.rows[in_values];
    job.b = chunk.rows[in_b];
    job.x = chunk.rows[in_x];
    job.right_hand_sides = x.columns();
    job.is_factored = is_factored;
    if (in_factors >= 0) job.factors = chunk.rows[in_factors];
  });
}

/// Also finds the first pivots, which decide how much room the factors need.
void Engine::State::keep_values(const Context& context, const Selection& selection,
                                const Argument& values) {
  Batch batch(context.call, problem.scalar, selection.members, table_bytes());
  const int from = batch.add(values, Access::in);
  const int to = batch.add(stored.values, selection.result_access());
  const auto copy = [&](const Chunk& chunk) {
    const Members members = selection.in(chunk);
    if (members.empty()) return;
    const MemberList list(context.call, members);
    copy_rows(context.call, problem.scalar, {chunk.rows[to], list.data()},
              {chunk.rows[from], list.data()}, {members.count(), problem.structure->entries(), 1});
    if (pivots.count() == 0 && !iterates()) find_pivots(context, chunk.rows[from], members);
  };
  batch.run(std::cref(copy), [](const Chunk& /*chunk*/) {});
}

void Engine::State::factor(const Context& context, const Selection& selection,
                           const Argument& values) {
  if (!stored.values || stored.batch() != selection.members)
    stored.reset(problem.scalar, selection.members, problem.structure->entries());
  if (!has_work(problem, selection)) {
    return std::fill(stored.members.begin(), stored.members.end(), Stored::Member{nullptr, true});
  }
  // First, so that a failure cannot leave the old matrix's factors to be taken for the new one's.
  for (std::int64_t k = 0; k < selection.members; ++k) {
    if (selection.is_active(k)) stored.forget(k);
  }
  stored.drop_unused_plans();
  iteration.forget_values();
  keep_values(context, selection, values);
  if (!iterates()) stored.make_room(problem.scalar, pivots.most_slots());

  Batch batch(context.call, problem.scalar, selection.members, table_bytes());
  const int in_values = batch.add(stored.values, Access::in);
  const int in_factors = iterates() ? -1 : batch.add(stored.factors, selection.result_access());
  settle_chunks(context, batch, selection, [&](const Chunk& chunk, Job& job) {
    job.values = chunk.rows[in_values];
    if (in_factors >= 0) job.factors = chunk.rows[in_factors];
  });
}

Named Engine::State::require_factors(const Label& call) const {
  if (stored.values) return {"the factored values", stored.values};
  throw Error(call.describe() + " has no factors. Call factor first: factor_solve keeps none.");
}

void Engine::State::require_factors_of(const Label& call, const Selection& selection) const {
  for (std::int64_t k = 0; k < selection.members; ++k) {
    if (!selection.is_active(k) || stored.members[stored.number_of(k)].is_factored) continue;
    throw Error(call.describe() + " has no factors for system " + std::to_string(k) +
                ", which factor left out or did not reach. Factor it, or mask it here too.");
  }
}

void Engine::State::take_gradient(const Call& call, const Selection& selection, const Named& x,
                                  const Named& b_bar, const Argument& values_bar, Op op) {
  const std::int64_t entries = problem.structure->entries();
  if (!has_work(problem, selection) || entries == 0) return;
  Batch batch(call, problem.scalar, selection.members, products.bytes());
  const int left = batch.add(b_bar.argument, Access::in);
  const int right = batch.add(x.argument, Access::in);
  const int result = batch.add(values_bar, selection.result_access());
  const auto take = [&](const Chunk& chunk) {
    const Members members = selection.in(chunk);
    const MemberList list(call, members);
    products.take(
        call, {problem.scalar, true, -1, chunk.rows[result], chunk.rows[left], chunk.rows[right],
               Extents{members.count(), entries, x.columns()}, list.data(), op == Op::adjoint});
  };
  batch.run(std::cref(take), [](const Chunk& /*chunk*/) {});
}

}  // namespace wherry::detail::sparse
