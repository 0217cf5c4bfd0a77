// The part of a binding that only maps use.

#include <algorithm>
#include <wherry/memory/detail/binding.hpp>

#include "binding/staging.hpp"
#include "tracking/storage.hpp"
#include "tracking/whereabouts.hpp"

namespace wherry::detail {
namespace {

Claim claim_on(Source& source, const Label& user) {
  Claim claim;
  Residence home;
  locate(source, claim, &user, home);
  return claim;
}

}  // namespace

void Binding::add_operand(Source& source, const Demand& demand, Handle& handle, Length* lengths,
                          std::int64_t points) {
  if (count_ == capacity_) grow();
  slots_[count_] = {&handle, lengths, &demand, &source, nullptr, 0, false, false};
  point_at(slots_[count_++], source.shape());
  map_points_ = points;
}

Stream* Binding::stream() const { return staging_ != nullptr ? staging_->stream() : nullptr; }

/// Asked first, since a try that fails has already moved and evicted data.
Binding::Fit Binding::fit() const {
  const Side side = side_of(queue_.space);
  std::int64_t room = pool(side).room();
  std::int64_t borrowed = 0;
  std::vector<const Storage*> counted;
  counted.reserve(count_);
  for (const Slot& slot : *this) {
    const Claim claim = claim_on(*slot.source, workunit_.label);
    const Storage* storage = claim.storage.get();
    if (storage == nullptr && !reaches(side, claim.part.shape.memory))
      borrowed += claim.part.shape.bytes();
    if (storage == nullptr || storage->home() == side) continue;
    if (std::find(counted.begin(), counted.end(), storage) != counted.end()) continue;
    counted.push_back(storage);
    room -= storage->span();
  }
  if (room >= borrowed) return Fit::all;
  return room >= Stream::least_room(side) ? Fit::tracked_data : Fit::too_little;
}

/// Tracked data stays on the host too, unless the launch needs some of it on the device anyway.
void Binding::stream_all_operands() {
  fit_ = Fit::too_little;
  std::vector<std::shared_ptr<Storage>> storages;
  for (const Slot& slot : *this)
    storages.push_back(claim_on(*slot.source, workunit_.label).storage);
  for (int i = 0; i < count_; ++i) {
    Slot& slot = slots_[i];
    point_at(slot, *(slot.region = &slot.source->shape()));
    slot.stays_home = storages[i] != nullptr && storages[i]->home() == Side::host;
    for (int other = 0; other < count_; ++other) {
      if (storages[other] == storages[i]) slot.stays_home &= slots_[other].demand->elementwise;
    }
  }
}

}  // namespace wherry::detail
