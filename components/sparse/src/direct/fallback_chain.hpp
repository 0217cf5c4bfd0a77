#pragma once

#include "call/members.hpp"
#include "context.hpp"
#include "direct/pass.hpp"

namespace wherry::detail::sparse {

/// Gives some systems of a chunk, whose first member is `first`, their statuses with KLU on the
/// host's threads. With `had_pivots`, those that it solves count as re-pivoted.
void give_to_klu(const Context& context, const Job& job, std::int64_t first, const Members& members,
                 bool had_pivots);

/// Makes a plan from one of some members' values, unless none has new pivots to offer.
bool find_pivots(const Context& context, const Rows& values, const Members& members);

/// Takes the systems of one chunk to their statuses. Those that fail with the first plan are
/// refined, then tried with the other plans and with new ones, and last given to KLU one by one.
class FallbackChain {
 public:
  /// Starts the first pass. The job has the chunk's data, whose first member is `first`.
  FallbackChain(const Context& context, const Job& job, std::int64_t first, Members members);

  void settle();

 private:
  struct Group {
    std::shared_ptr<Plan> plan;
    Members members;
  };

  void group_by_stored_plan(const Members& members);
  bool suits_storage(const Plan& plan) const;
  Stored::Member& stored_member(int member) const;

  /// Returns the members that the plan does not suit.
  Members attempt(const std::shared_ptr<Plan>& plan, const Members& members);

  /// Returns how many are solved.
  int sort_by_verdict(const Plan& plan, const Members& members, const std::vector<float>& verdicts,
                      Members& inaccurate, Members& unsuited);

  void repivot();

  const Context& context_;
  Job job_;
  std::int64_t first_;
  std::vector<Group> groups_;
  Members pending_;
  Members doubtful_;  // ill-conditioned for the kernels, whatever the pivots
  std::optional<Pass> first_pass_;
};

}  // namespace wherry::detail::sparse
