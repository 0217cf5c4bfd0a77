#pragma once

#include <wherry/diagnostics/explanation.hpp>

#include "placement/history.hpp"

namespace wherry::detail {

/// A call as placement is told of it.
struct Candidate {
  const Label& label;
  const Binding& binding;
  const KernelFacts& facts;
};

/// One call's dealings with the history of its workunit.
class Placement {
 public:
  Placement() {}  // NOLINT(modernize-use-equals-default): `make_unique` would then clear all of it

  static std::unique_ptr<Placement> choose(const Candidate& call);

  /// Counts a call on a fixed space. Null unless it is one of the few that are timed.
  static std::unique_ptr<Placement> observe(const Candidate& call, Space space);

  /// What `choose` would do.
  static Explanation preview(const Candidate& call);

  Space space() const { return space_; }

  /// The device had no room. Returns whether the next choice will be the host.
  bool give_up_device();

  // The stages of a call that succeeds.
  void start();
  void kernel_begins(const Queue& queue);
  void kernel_is_queued();
  void finish() noexcept;

 private:
  Case call_;
  Space space_ = Space::serial;
  bool may_fall_back_ = false;
  std::optional<OwnUse> own_use_;
  std::shared_ptr<Situation> situation_;
  std::optional<Stopwatch> stopwatch_;
};

}  // namespace wherry::detail
