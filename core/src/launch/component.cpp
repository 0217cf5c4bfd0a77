#include "launch/component.hpp"

#include "binding/messages.hpp"
#include "device/profiler.hpp"
#include "placement/placement.hpp"

namespace wherry::detail {
namespace {

Slot slot_for(Source& source, const Demand* demand) {
  return {nullptr, nullptr, demand, &source, nullptr, nullptr, 0, false, false};
}

}  // namespace

ComponentCall::ComponentCall(const Label& label) : label_(label) { require_host_code(label); }

ComponentCall::~ComponentCall() = default;

Space ComponentCall::place(std::optional<Space> where,
                           const std::vector<std::pair<Source*, const Demand*>>& sources,
                           const KernelFacts& facts) {
  if (where && !is_built_in(*where)) require_built_in(*where, label_.describe().c_str());
  std::vector<Slot> slots;
  slots.reserve(sources.size());
  for (const auto& [source, demand] : sources) slots.push_back(slot_for(*source, demand));
  return Placement::place({label_, {slots.data(), static_cast<int>(slots.size())}, facts},
                          where ? *where : default_space(), placement_);
}

void ComponentCall::run(const Queue& queue, double share, const std::function<void()>& body) {
  backend(side_of(queue.space)).enter(queue);
  const MemoryShare own_share(share);
  const ProfiledRegion region(label_);
  if (placement_ == nullptr) return body();
  placement_->start(queue);
  placement_->kernel_begins();
  body();
  placement_->kernel_is_queued();
  placement_->finish();
}

bool must_copy(const Workunit& workunit, Space space, const Lease& lease, int number,
               const Demand* demand, std::size_t alignment) {
  const Region& region = lease.region(number);
  const Demand aligned{Access::in, Order::any, region.rank, 0,       alignment,
                       false,      false,      nullptr,     nullptr, nullptr};
  const Obstacle obstacle = obstacle_for(region, aligned, side_of(space));
  if (obstacle != Obstacle::none && !lease.is_tracked(number) && !lease.source(number).is_dual()) {
    const Slot slot = slot_for(lease.source(number), demand);
    report_mismatch(workunit, space, {&slot, region, obstacle, true, true, false});
  }
  return obstacle != Obstacle::none;
}

}  // namespace wherry::detail
