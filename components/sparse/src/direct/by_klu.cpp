#include <algorithm>

#include "call/host_rows.hpp"
#include "direct/fallback_chain.hpp"
#include "direct/single_system.hpp"

namespace wherry::detail::sparse {
namespace {

void give_part_to_klu(const Context& context, const Job& job, std::int64_t first,
                      const Members& members, bool had_pivots) {
  const auto& [call, problem, pivots, stored, outcome, task, op, starts_from_x] = context;
  const Structure& structure = *problem.structure;
  HostRows values(call, problem.scalar, job.values, members, structure.entries(), 1);
  HostRows b(call, problem.scalar, job.b, members, structure.n, job.right_hand_sides);
  HostRows x(call, problem.scalar, job.x, members, structure.n, job.right_hand_sides);
  values.fetch();
  b.fetch();

  // Members with the same values share their factors, which only one thread can use.
  const bool is_shared = job.values.member == 0;
  std::unique_ptr<LoneFactors> shared;
  std::vector<std::unique_ptr<LoneFactors>*> kept(members.count(), is_shared ? &shared : nullptr);
  for (int k = 0; k < members.count() && task != Task::factor_solve; ++k)
    kept[k] = &stored.klu_factors[op == Op::none ? 0 : 1][stored.number_of(first + members[k])];

  const LoneSystem sample{values[0], {}, {}, 0, op};
  const KluAnalysis& analysis = analysis_for(problem, sample);
  std::vector<LoneResult> results(members.count());
  for_each_task(call, "wherry::sparse::klu", members.count(), is_shared ? 1 : call.host_threads(),
                [&](std::int64_t task_number, int /*worker*/) {
                  const auto k = static_cast<int>(task_number);
                  std::unique_ptr<LoneFactors> own;
                  results[k] =
                      solve_alone(context.problem, analysis,
                                  {values[k], b[k], x[k], job.right_hand_sides, context.op},
                                  kept[k] != nullptr ? *kept[k] : own);
                });
  x.send_back();

  for (int k = 0; k < members.count(); ++k) {
    const LoneResult& result = results[k];
    record(outcome, first + members[k], result.finding);
    const Status status = result.finding.status;
    const bool has_answer = status == Status::solved || status == Status::ill_conditioned;
    outcome.refined += has_answer && result.was_refined ? 1 : 0;
    outcome.repivoted += has_answer && result.was_factored && had_pivots ? 1 : 0;
    outcome.factored_by_klu += result.was_factored ? 1 : 0;
    if (task == Task::factor) stored.members[first + members[k]] = {nullptr, true};
  }
  pivots.note_factored_by_klu(members.count());
}

}  // namespace

void give_to_klu(const Context& context, const Job& job, std::int64_t first, const Members& members,
                 bool had_pivots) {
  const Structure& structure = *context.problem.structure;
  const std::int64_t member_bytes =
      std::max(structure.entries(), structure.n * job.right_hand_sides) * size_of(job.scalar);
  const std::int64_t most_bytes = std::min<std::int64_t>(256 << 20, context.call.room() / 16);
  const auto most = static_cast<int>(
      std::clamp<std::int64_t>(most_bytes / std::max<std::int64_t>(member_bytes, 1), 1, 1 << 16));
  for (int begin = 0; begin < members.count(); begin += most)
    give_part_to_klu(context, job, first,
                     members.part(begin, std::min(begin + most, members.count())), had_pivots);
}

}  // namespace wherry::detail::sparse
