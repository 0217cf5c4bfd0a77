#pragma once

#include <wherry/diagnostics/explanation.hpp>

#include "placement/history.hpp"

namespace wherry::detail {

/// A call as placement is told of it.
struct Candidate {
  const Label& label;
  const CallData& data;
  const KernelFacts& facts;
};

/// One call's dealings with the history of its workunit.
class Placement {
 public:
  Placement() {}  // NOLINT(modernize-use-equals-default): `make_unique` would then clear all of it

  /// Returns the space that is asked for, or the choice for `automatic`. `placement` stays null for
  /// all but the few calls on a fixed space that are timed.
  static Space place(const Candidate& call, Space asked, std::unique_ptr<Placement>& placement);

  /// What `place` would do for `automatic`.
  static Explanation preview(const Candidate& call);

  /// The device had no room. Returns whether the next choice will be the host.
  bool give_up_device();

  // The stages of a call that succeeds.
  void start(const Queue& queue);
  void kernel_begins();
  void kernel_is_queued();
  void finish() noexcept;

 private:
  static std::unique_ptr<Placement> choose(const Candidate& call);
  static std::unique_ptr<Placement> sample(const Candidate& call, Space space, Record& record);

  CallFacts call_;
  Space space_ = Space::serial;
  bool may_fall_back_ = false;
  std::optional<AutomaticCallScope> automatic_call_;
  std::shared_ptr<SizeClass> size_class_;
  std::optional<Stopwatch> stopwatch_;
};

}  // namespace wherry::detail
