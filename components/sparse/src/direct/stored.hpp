#pragma once

#include <unordered_map>
#include <wherry/sparse/detail/engine.hpp>

#include "direct/lone_factors.hpp"
#include "direct/plan.hpp"

namespace wherry::detail::sparse {

/// What `factor` keeps for `solve`.
struct Stored {
  struct Member {
    const Plan* plan = nullptr;  // whose factors its row holds, or null if KLU has to solve it
    bool is_factored = false;
  };

  /// Leaves no member factored.
  void reset(Scalar scalar, std::int64_t batch, std::int64_t entries);

  /// Keeps the factors that there are.
  void make_room(Scalar scalar, std::int64_t slots);
  std::int64_t room() const { return factors ? factors.source->shape().extents[1] : 0; }

  void forget(std::int64_t member);
  void keep(const std::shared_ptr<Plan>& plan);
  void drop_unused_plans();

  std::int64_t batch() const { return static_cast<std::int64_t>(members.size()); }

  /// The member that system k of a call uses. A single one is shared.
  std::int64_t number_of(std::int64_t k) const { return batch() == 1 ? 0 : k; }

  Method method = Method::batched;  // of the last `factor`
  Argument values;
  Argument factors;
  std::vector<Member> members;
  std::vector<std::shared_ptr<Plan>> plans;

  /// By member, for A and for its transpose.
  std::unordered_map<std::int64_t, std::unique_ptr<LoneFactors>> klu_factors[2];
};

}  // namespace wherry::detail::sparse
