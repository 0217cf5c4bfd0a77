#pragma once

#include "call/members.hpp"
#include "direct/plan.hpp"

namespace wherry::detail::sparse {

/// One replay of a plan on some systems, which starts when it is made.
class Pass {
 public:
  /// The job needs its data and its task, and gets the rest here.
  Pass(const Call& call, const Plan& plan, Job job, Op op, const Members& members);

  /// Waits, and returns the verdict on each member, and then any estimates of their errors.
  std::vector<float> finish();

 private:
  const Call& call_;
  MemberList members_;
  std::optional<ScopedBuffer> far_verdicts_;
  std::vector<float> verdicts_;
};

}  // namespace wherry::detail::sparse
