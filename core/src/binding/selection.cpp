#include "binding/selection.hpp"

#include <algorithm>

#include "tracking/loan.hpp"
#include "tracking/location.hpp"
#include "tracking/sources/view_allocation.hpp"

namespace wherry::detail {
namespace {

template <class Test>
void leave_unbound_if(SlotList& slots, const Test& test) {
  for (int i = slots.slot_count - 1; i >= 0; --i) {
    if (test(slots.slots[i])) slots.leave_unbound(slots.slots[i]);
  }
}

[[gnu::noinline]] void keep_to(const StatedUses& stated, SlotList& slots) {
  const auto is_stated = [&](const Slot& slot, bool as_written) {
    return slot.demand->elementwise || slot.source->shape().size() == 0 ||
           std::any_of(stated.uses.begin(), stated.uses.end(), [&](const StatedUses::Use& use) {
             return (use.writes || !as_written) && share_elements(*use.source, *slot.source);
           });
  };
  leave_unbound_if(slots, [&](const Slot& slot) { return !is_stated(slot, false); });
  for (Slot& slot : slots) {
    if (slot.writes() && !is_stated(slot, true)) slots.only_read(slot);
  }
}

}  // namespace

StatedUses::StatedUses(std::vector<Use> given)
    : uses(std::move(given)), outer(std::exchange(stated_uses, this)) {}

StatedUses::~StatedUses() { stated_uses = outer; }

bool keep_to_stated_uses(SlotList& slots) {
  // The body of a `with_views` launches on the Views that it was passed.
  if (stated_uses == nullptr || Loan::any()) return false;
  keep_to(*stated_uses, slots);
  return true;
}

void leave_out_foreign_views(SlotList& slots, Side side) {
  // Host code can fetch any View when it indexes it. A device cannot, so there it is only mirrors.
  const auto is_foreign = [&](const Slot& slot) {
    if (side == Side::host) return slot.demand->home == Home::device;
    return slot.demand->home == Home::host && slot.source->allocation()->is_mirror;
  };
  if (!std::all_of(slots.begin(), slots.end(), is_foreign)) leave_unbound_if(slots, is_foreign);
}

}  // namespace wherry::detail
