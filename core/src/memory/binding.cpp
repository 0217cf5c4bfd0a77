#include <algorithm>
#include <utility>
#include <wherry/memory/detail/binding.hpp>

#include "memory/geometry.hpp"
#include "memory/overlap.hpp"
#include "memory/staging.hpp"

namespace wherry::detail {
namespace {

thread_local Binding* discovering = nullptr;

/// A host View or vector may lie in memory that was pinned or managed behind its type's back.
Memory actual_memory(const Region& region) {
  if (region.memory != Memory::host) return region.memory;
  const Memory first = locate(region.data);
  return is_shared(first) && locate(region.data + region.span() - 1) == first ? first
                                                                              : Memory::host;
}

}  // namespace

void accessor_copied(const Handle& handle, Length* strides, const Demand& demand) {
  Binding* binding = discovering;
  if (binding == nullptr) return handle.source->add_owner();
  if (binding->count_ == binding->capacity_) binding->grow();
  binding->slots_[binding->count_++] = {&handle, strides, &demand, handle.source, nullptr, false};
}

void accessor_destroyed(const Handle& handle) noexcept {
  if (discovering == nullptr) return handle.source->drop_owner();
  discovering->forget(handle);
}

/// For a temporary that a functor's own copy constructor made. If it had a share, that may have
/// been the last, so it passes to a slot that needs the source.
void Binding::forget(const Handle& handle) noexcept {
  Slot* const own =
      std::find_if(begin(), end(), [&](const Slot& s) { return s.handle == &handle; });
  const bool had_share = own == end() || own->owns_source;
  if (own != end()) *own = slots_[--count_];
  if (!had_share) return;
  for (Slot& slot : *this) {
    if (slot.source == handle.source && !std::exchange(slot.owns_source, true)) return;
  }
  handle.source->drop_owner();
}

Binding::Discovery::Discovery(Binding& binding)
    : binding_(binding), outer_(std::exchange(discovering, &binding)) {}

Binding::Discovery::~Discovery() {
  discovering = outer_;
  // Without a source an accessor is plain bytes, which Kokkos may copy as it likes.
  for (const Slot& slot : binding_) slot.handle->source = nullptr;
}

Binding::Binding() {}  // NOLINT(modernize-use-equals-default): that would zero the slots

Binding::~Binding() {
  for (const Slot& slot : *this) {
    if (slot.owns_source) slot.source->drop_owner();
  }
}

void Binding::grow() {
  auto larger = std::make_unique<Slot[]>(std::size_t{2} * capacity_);
  std::copy(begin(), end(), larger.get());
  more_slots_ = std::move(larger);
  slots_ = more_slots_.get();
  capacity_ *= 2;
}

std::int64_t Binding::bytes_away_from(Side side) const {
  std::int64_t bytes = 0;
  for (const Slot& slot : *this) {
    const Access access = slot.demand->access;
    const int inward = access != Access::overwrite ? 1 : 0;
    const int back = access != Access::in && !slot.source->is_tracked() ? 1 : 0;
    if (!slot.source->is_current_on(side)) bytes += (inward + back) * slot.source->shape().bytes();
  }
  return bytes;
}

bool Binding::favours_last_index() const {
  std::int64_t balance = 0;
  for (const Slot& slot : *this) {
    if (slot.region == nullptr || slot.region->rank < 2) continue;
    const auto dimensions = fastest_first(*slot.region, slot.demand->order);
    const bool last_is_fastest = dimensions[0] > dimensions[slot.region->rank - 1];
    balance += last_is_fastest ? slot.region->bytes() : -slot.region->bytes();
  }
  return balance > 0;
}

/// A DualView's parts use whichever half is current, so the whole must sync before any is acquired.
void Binding::sync_related_sources() {
  const auto is_dual = [](const Slot& slot) {
    return slot.source->has_sides() && !slot.source->is_tracked();
  };
  for (const Slot& slot : *this) {
    if (!is_dual(slot)) continue;
    const auto is_related = [&](const Slot& other) {
      return other.source != slot.source && is_dual(other) &&
             overlap(other.source->shape(), slot.source->shape());
    };
    if (std::any_of(begin(), end(), is_related)) slot.source->acquire(queue_, true);
  }
}

void Binding::bind(const Workunit& workunit, const Queue& queue, bool keep_values) {
  queue_ = queue;
  const Side side = side_of(queue.space);
  const auto needs_values = [&](const Slot& slot) {
    return keep_values || slot.demand->access != Access::overwrite;
  };
  if (any_is_lending()) {
    for (const Slot& slot : *this) {
      reconcile_with_lenders(&workunit.label, *slot.source, side,
                             slot.demand->access != Access::in);
    }
  }
  sync_related_sources();
  try {
    bool in_place = true;
    for (Slot& slot : *this) {
      slot.region = &slot.source->acquire(queue, needs_values(slot));
      slot.handle->data = slot.region->data;  // it has the source's own strides already
      if (slot.region != &slot.source->shape()) point_at(slot, *slot.region);
      touches_shared_memory_ |= is_shared(slot.region->memory);
      in_place &= !slot.demand->elementwise &&
                  obstacle_for(*slot.region, *slot.demand, side) == Obstacle::none;
    }
    if (!in_place) {
      std::vector<Use> uses;
      uses.reserve(count_);
      for (const Slot& slot : *this) {
        Region region = *slot.region;
        if (region.size() == 0) continue;
        if (side != Side::host) region.memory = actual_memory(region);
        touches_shared_memory_ |= is_shared(region.memory);
        uses.push_back({&slot, region, obstacle_for(region, *slot.demand, side), needs_values(slot),
                        slot.demand->access != Access::in});
      }
      staging_ = std::make_unique<Staging>(workunit, queue, std::move(uses));
    }
    if (touches_shared_memory_ && side != Side::device) wait_for_device();
  } catch (...) {
    release_sources(Written::nothing);
    throw;
  }
}

void Binding::keep_result(const Region& result) {
  if (staging_ != nullptr) staging_->keep(result);
}

void Binding::finish(bool succeeded) {
  end_lending();
  try {
    if (staging_ != nullptr) staging_->copy_back(succeeded);
    if (touches_shared_memory_) backend(side_of(queue_.space)).wait(queue_);
  } catch (...) {
    release_sources(Written::part);
    throw;
  }
  release_sources(succeeded ? Written::all : Written::part);
}

void Binding::release_sources(Written by_writers) {
  staging_.reset();
  for (Slot& slot : *this) {
    if (std::exchange(slot.region, nullptr) == nullptr) continue;
    slot.source->release(queue_, slot.demand->access == Access::in ? Written::nothing : by_writers);
  }
}

}  // namespace wherry::detail
