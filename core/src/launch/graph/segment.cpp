#include "launch/graph/segment.hpp"

#include "device/backend.hpp"
#include "launch/graph/dependencies.hpp"
#include "launch/locks.hpp"
#include "tracking/lease.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

namespace {

bool covers(const Region& outer, const Region& inner) {
  const std::byte* const start = ascending(outer).data;
  const std::byte* const inner_start = ascending(inner).data;
  return same_elements(outer, inner) || (is_packed(outer, Order::any) && start <= inner_start &&
                                         inner_start + inner.span() <= start + outer.span());
}

}  // namespace

/// A source's values are needed unless an earlier call writes them, and it counts as its last
/// writer's.
void Segment::add_need(const CallTrace::Use& use, const Label& user) {
  const auto is_same = [&](const Need& need) { return need.use->source.get() == use.source.get(); };
  const auto writes_it = [&](const Need& need) {
    return need.access == Access::overwrite && covers(need.use->region, use.region);
  };
  if (const auto first = std::find_if(needs_.begin(), needs_.end(), is_same);
      first != needs_.end()) {
    has_moved_ |= !same_elements(first->use->region, use.region);
  } else if (use.access != Access::overwrite) {
    // One that is written is leased all the same, to notice a resize.
    const auto writer = std::find_if(needs_.rbegin(), needs_.rend(), writes_it);
    needs_.push_back(writer != needs_.rend() ? Need{&use, Access::overwrite, writer->user}
                                             : Need{&use, Access::in, &user});
  }
  if (use.access == Access::in) return;
  const auto is_earlier_write = [&](const Need& need) {
    return is_same(need) && need.access == Access::overwrite;
  };
  needs_.erase(std::remove_if(needs_.begin(), needs_.end(), is_earlier_write), needs_.end());
  needs_.push_back({&use, Access::overwrite, &user});
}

void Segment::assign(std::vector<const RecordedCall*> calls) {
  calls_ = std::move(calls);
  needs_.clear();
  has_moved_ = once_.is_built = unrolled_.is_built = false;
  for (const RecordedCall* call : calls_) {
    // A call's reads come before its writes, whatever the order of its accessors.
    for (const bool overwrites : {false, true}) {
      for (const CallTrace::Use& use : call->trace.uses) {
        if ((use.access == Access::overwrite) == overwrites) add_need(use, call->label());
      }
    }
  }
  // The device pauses between two graphs, and independent calls overlap only within one.
  constexpr int most_nodes = 256;
  unrolled_.repeats = std::clamp(most_nodes / static_cast<int>(calls_.size()), 1, 16);
}

void Segment::build(Replay& replay, const Queue& queue) const {
  if (replay.is_built) return;
  std::vector<const CallTrace*> traces;
  traces.reserve(calls_.size());
  for (const RecordedCall* call : calls_) traces.push_back(&call->trace);
  if (replay.graph == nullptr) replay.graph = backend(Side::device).make_graph();
  replay.graph->build(nodes_for(traces, replay.repeats), queue);
  replay.is_built = true;
}

bool Segment::launch_all(std::int64_t repeats, const Queue& queue, Lease& lease,
                         const void* instance) {
  for (int number = 0; number < static_cast<int>(needs_.size()); ++number) {
    if (!same_elements(lease.region(number), needs_[number].use->region)) {
      lease.finish(Written::nothing);
      return false;
    }
  }
  // A few steps would not repay a second graph.
  const bool unrolls = unrolled_.repeats > 1 && (unrolled_.is_built || repeats >= 64);
  const std::int64_t many = unrolls ? repeats / unrolled_.repeats : 0;
  const std::int64_t single = repeats - many * unrolled_.repeats;
  if (many > 0) build(unrolled_, queue);
  if (single > 0) build(once_, queue);
  lease.record(Written::about_to);
  try {
    for (std::int64_t n = 0; n < many; ++n) unrolled_.graph->launch(queue);
    for (std::int64_t n = 0; n < single; ++n) once_.graph->launch(queue);
  } catch (...) {
    lease.finish(Written::part);
    throw;
  }
  lease.finish(Written::all, instance);
  return true;
}

bool Segment::try_to_run(std::int64_t repeats, const Queue& queue) {
  if (has_moved_) return false;
  backend(Side::device).enter(queue);
  for (int tries = 1;; back_off(tries++)) {
    const auto instance = lock_instance(queue);
    Lease lease(calls_.front()->label(), queue);
    for (const Need& need : needs_) {
      lease.set_user(*need.user);
      lease.add(*need.use->source, need.access);
    }
    if (lease.try_to_open()) return launch_all(repeats, queue, lease, instance.mutex());
  }
}

}  // namespace wherry::detail
