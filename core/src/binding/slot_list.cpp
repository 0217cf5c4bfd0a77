#include <algorithm>
#include <utility>
#include <wherry/memory/detail/slot_list.hpp>

#include "binding/use.hpp"
#include "device/kokkos_memory.hpp"
#include "device/runtime.hpp"
#include "tracking/sources/recorded_views.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

thread_local SlotList* discovering = nullptr;

}  // namespace

inline Slot& SlotList::add(Source& source, const Demand& demand, const Handle& handle,
                           Length* lengths) {
  if (slot_count == capacity_) grow();
  return slots[slot_count++] = {&handle, lengths, &demand, &source, nullptr,
                                nullptr, 0,       false,   false};
}

[[gnu::cold, gnu::noinline]] void SlotList::grow() {
  auto larger = std::make_unique<Slot[]>(std::size_t{2} * capacity_);
  std::copy(begin(), end(), larger.get());
  more_slots_ = std::move(larger);
  slots = more_slots_.get();
  capacity_ *= 2;
}

void accessor_copied(const Handle& handle, Length* lengths, const Demand& demand) {
  if (discovering == nullptr) return handle.source->add_owner();
  discovering->add(*handle.source, demand, handle, lengths);
}

void view_copied(const ViewHandle& handle, Length* lengths, const Demand& demand) {
  if (discovering != nullptr) {
    SourceRef part = part_of_view(handle, lengths, demand);
    Slot& slot =
        discovering->add(part.get() != nullptr ? *part : *handle.source, demand, handle, lengths);
    slot.owns_source = part.detach() != nullptr;
    return;
  }
  if (demand.home == Home::device && kokkos_is_copying_a_functor() && enclosing_kernel() == nullptr)
    handle.data = pin_view(handle, demand);
  if (RecordedViews::current != nullptr && RecordedViews::current->is_copying_a_call)
    RecordedViews::note(*handle.source, demand);
  handle.source->add_owner();
}

void accessor_destroyed(const Handle& handle) noexcept {
  if (discovering == nullptr) return handle.source->drop_owner();
  discovering->forget(handle);
}

/// For a temporary that a functor's own copy constructor made. If it had a share, that may have
/// been the last, so it passes to a slot that needs the source.
void SlotList::forget(const Handle& handle) noexcept {
  Slot* const own =
      std::find_if(begin(), end(), [&](const Slot& s) { return s.handle == &handle; });
  const bool had_share = own == end() || own->owns_source;
  Source* const source = own != end() ? own->source : handle.source;
  if (own != end()) *own = slots[--slot_count];
  if (!had_share) return;
  for (Slot& slot : *this) {
    if (slot.source == source && !std::exchange(slot.owns_source, true)) return;
  }
  source->drop_owner();
}

void SlotList::leave_unbound(Slot& slot) noexcept {
  Source* const held = slot.demand->home != Home::none ? slot.source->allocation() : slot.source;
  held->add_owner();
  slot.handle->source = held;
  if (slot.owns_source) slot.source->drop_owner();
  std::rotate(&slot, &slot + 1, end());
  --slot_count;
}

void SlotList::only_read(Slot& slot) {
  const auto known = std::find_if(as_readers_.begin(), as_readers_.end(),
                                  [&](const auto& each) { return each.first == slot.demand; });
  auto& reader =
      known != as_readers_.end() ? *known : as_readers_.emplace_front(slot.demand, *slot.demand);
  reader.second.access = Access::in;
  slot.demand = &reader.second;
}

SlotList::Discovery::Discovery(SlotList& list) : outer_(std::exchange(discovering, &list)) {}

SlotList::Discovery::~Discovery() {
  // Without a source an accessor is plain bytes, which Kokkos may copy as it likes.
  for (const Slot& slot : *std::exchange(discovering, outer_)) slot.handle->source = nullptr;
}

void SlotList::add_operand(Source& source, const Demand& demand, Handle& handle, Length* lengths,
                           std::int64_t points) {
  point_at(add(source, demand, handle, lengths), source.shape());
  map_points_ = points;
}

bool SlotList::favours_last_index(bool without_such_data, double least) const {
  std::int64_t balance = 0;
  for (const Slot& slot : *this) {
    if (slot.region == nullptr || slot.region->rank < 2) continue;
    if (static_cast<double>(slot.region->size()) < least) continue;
    const auto dimensions = fastest_first(*slot.region, slot.demand->order);
    const bool last_is_fastest = dimensions[0] > dimensions[slot.region->rank - 1];
    balance += last_is_fastest ? slot.region->bytes() : -slot.region->bytes();
  }
  return balance == 0 ? without_such_data : balance > 0;
}

}  // namespace wherry::detail
