#include "direct/fallback_chain.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "call/host_rows.hpp"
#include "direct/single_system.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr int refinements_in_a_pass = 3;
constexpr int most_candidates = 8;

/// The usual case, in a loop that vectorises. As bits, NaN and negative numbers are the largest.
bool are_all_solved(const std::vector<float>& verdicts, double tolerance) {
  std::uint32_t most = 0;
  for (const float& verdict : verdicts) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &verdict, sizeof bits);
    most = std::max(most, bits);
  }
  float worst = 0;
  std::memcpy(&worst, &most, sizeof worst);
  return !std::signbit(worst) && worst <= tolerance;
}

}  // namespace

bool find_pivots(const Context& context, const Rows& values, const Members& members) {
  Problem& problem = context.problem;
  if (problem.method == Method::klu) return false;
  const int candidates = std::min(most_candidates, values.member == 0 ? 1 : members.count());
  for (std::int64_t turn = 0; turn < candidates; ++turn) {
    const auto k = static_cast<int>(turn * members.count() / candidates);
    const Members one = members.part(k, k + 1);
    HostRows row(context.call, problem.scalar, values, one, problem.structure->entries(), 1);
    row.fetch();
    const std::unique_ptr<LoneFactors> factors = factor_alone(problem, {row[0]});
    if (factors == nullptr || context.pivots.has(factors->klu().ordering())) continue;

    const std::shared_ptr<Plan> plan = Plan::of(*problem.structure, factors->klu());
    if (plan == nullptr && context.pivots.count() == 0) problem.give_up_batching();
    context.pivots.add(plan, context.call.host_threads());
    return plan != nullptr;
  }
  return false;
}

FallbackChain::FallbackChain(const Context& context, const Job& job, std::int64_t first,
                             Members members)
    : context_(context), job_(job), first_(first) {
  if (members.empty()) return;
  if (context.task == Task::solve) {
    group_by_stored_plan(members);
  } else {
    if (context.pivots.count() == 0) find_pivots(context, job.values, members);
    if (context.pivots.count() > 0 && suits_storage(*context.pivots.plan(0))) {
      groups_.push_back({context.pivots.plan(0), std::move(members)});
    } else {
      pending_ = std::move(members);
    }
  }
  if (groups_.empty()) return;
  first_pass_.emplace(context.call, *groups_[0].plan, job_, context.op, groups_[0].members);
}

Stored::Member& FallbackChain::stored_member(int member) const {
  return context_.stored.members[context_.stored.number_of(first_ + member)];
}

bool FallbackChain::suits_storage(const Plan& plan) const {
  return context_.task != Task::factor || plan.elimination.slots <= context_.stored.room();
}

void FallbackChain::group_by_stored_plan(const Members& members) {
  const auto those_of = [&](const Plan* plan) {
    int count = 0;
    for (int k = 0; k < members.count(); ++k)
      count += stored_member(members[k]).plan == plan ? 1 : 0;
    if (count == members.count()) return members;
    Members those;
    for (int k = 0; those.count() < count; ++k) {
      if (stored_member(members[k]).plan == plan) those.add(members[k]);
    }
    return those;
  };
  for (const std::shared_ptr<Plan>& plan : context_.stored.plans) {
    if (Members those = those_of(plan.get()); !those.empty())
      groups_.push_back({plan, std::move(those)});
  }
  pending_ = those_of(nullptr);
}

int FallbackChain::sort_by_verdict(const Plan& plan, const Members& members,
                                   const std::vector<float>& verdicts, Members& inaccurate,
                                   Members& unsuited) {
  Outcome& outcome = context_.outcome;
  float* const errors = outcome.errors.data() + first_;
  const bool stores = context_.task == Task::factor;
  if (!stores && !job_.estimates_error && members.list() == nullptr &&
      are_all_solved(verdicts, job_.tolerance)) {
    std::copy(verdicts.begin(), verdicts.end(), errors);
    return members.count();
  }
  int solved = 0;
  for (int k = 0; k < members.count(); ++k) {
    const int member = members[k];
    const float error = verdicts[k];
    if (error < 0) {
      doubtful_.add(member);
    } else if (error <= job_.tolerance) {
      ++solved;
      errors[member] = error;
      if (stores) stored_member(member) = {&plan, true};
      if (job_.estimates_error)
        (*outcome.forward_errors)[first_ + member] = verdicts[members.count() + k];
    } else {
      (std::isfinite(error) && job_.right_hand_sides > 0 ? inaccurate : unsuited).add(member);
    }
  }
  return solved;
}

Members FallbackChain::attempt(const std::shared_ptr<Plan>& plan, const Members& members) {
  if (context_.task == Task::factor) context_.stored.keep(plan);
  if (!first_pass_) first_pass_.emplace(context_.call, *plan, job_, context_.op, members);
  Members inaccurate;
  Members unsuited;
  sort_by_verdict(*plan, members, first_pass_->finish(), inaccurate, unsuited);
  first_pass_.reset();
  if (inaccurate.empty()) return unsuited;

  // A pass of its own, since the residuals would crowd other systems off the chip.
  Job refining = job_;
  refining.refinements = refinements_in_a_pass;
  const Members retried = std::move(inaccurate);
  context_.outcome.refined += sort_by_verdict(
      *plan, retried, Pass(context_.call, *plan, refining, context_.op, retried).finish(), unsuited,
      unsuited);
  return unsuited;
}

void FallbackChain::repivot() {
  Pivots& pivots = context_.pivots;
  bool new_plans_pay = true;
  for (std::size_t i = 1; !pending_.empty() && i <= pivots.count(); ++i) {
    const bool is_new = i == pivots.count();
    if (is_new && !(new_plans_pay && pivots.may_add(context_.call.host_threads()) &&
                    find_pivots(context_, job_.values, pending_)))
      return;
    if (!suits_storage(*pivots.plan(i))) {
      new_plans_pay &= !is_new;
      continue;
    }
    const int tried = pending_.count();
    const int doubted = doubtful_.count();
    pending_ = attempt(pivots.plan(i), pending_);
    const int suited = tried - pending_.count();
    context_.outcome.repivoted += suited - (doubtful_.count() - doubted);
    new_plans_pay = pivots.note_try(*pivots.plan(i), tried, suited) || !is_new;
  }
}

void FallbackChain::settle() {
  for (const Group& group : groups_) {
    const Members unsuited = attempt(group.plan, group.members);
    for (int k = 0; k < unsuited.count(); ++k) pending_.add(unsuited[k]);
    if (context_.task == Task::solve) continue;
    const int tried = group.members.count();
    context_.pivots.note_try(*group.plan, tried, tried - unsuited.count());
  }
  if (context_.task != Task::solve) repivot();
  give_to_klu(context_, job_, first_, pending_, !groups_.empty());
  give_to_klu(context_, job_, first_, doubtful_, false);
}

}  // namespace wherry::detail::sparse
