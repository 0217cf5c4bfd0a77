#include "placement/data_needs.hpp"

#include <algorithm>

#include "tracking/location.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

/// `nvcc` holds each capture twice, and a map may have one vector as input and output.
bool has_same_data(const Slot& a, const Slot& b) {
  if (a.source == b.source) return true;
  const Region& of_a = a.source->shape();
  const Region& of_b = b.source->shape();
  return a.source->is_plain() && b.source->is_plain() && of_a.data == of_b.data &&
         of_a.bytes() == of_b.bytes();
}

void add_borrowed(DataNeeds& needs, const Region& region, bool reads, bool writes) {
  for (const Side side : {Side::host, Side::device}) {
    if (reaches(side, region.memory)) continue;
    const auto add_to = [&](Copies& copies) {
      copies.bytes += static_cast<double>(region.bytes());
      ++copies.count;
    };
    if (reads) add_to(needs.borrowed[side].inward);
    if (writes) add_to(needs.borrowed[side].back);
  }
}

/// Returns the bytes that it would take up on the device.
std::int64_t add_source(DataNeeds& needs, Source& source, bool reads, bool writes,
                        const Label& user) {
  const Region& region = source.shape();
  const auto bytes = static_cast<double>(region.bytes());
  Claim claim;
  ResidentPart home;
  locate(source, claim, &user, home);
  if (claim.storage != nullptr) {
    Storage& storage = *claim.storage;
    const auto is_same = [&](const Tracked& other) { return other.storage == claim.storage; };
    const bool is_counted = std::any_of(needs.tracked.begin(), needs.tracked.end(), is_same);
    const auto stale_on = [&](Side side) {
      return static_cast<double>(storage.stale_bytes(claim.part, side));
    };
    needs.tracked.push_back({claim.storage,
                             &storage.migration,
                             bytes,
                             reads,
                             writes,
                             {stale_on(Side::host), stale_on(Side::device)},
                             storage.usage});
    return is_counted || storage.home() == Side::device ? 0 : storage.span();
  }
  if (source.is_dual()) {
    const auto stale_on = [&](Side side) {
      return as_dual(source).is_current_on(side) ? 0 : bytes;
    };
    needs.tracked.push_back({nullptr,
                             nullptr,
                             bytes,
                             reads,
                             writes,
                             {stale_on(Side::host), stale_on(Side::device)},
                             {}});
    return 0;
  }
  add_borrowed(needs, region, reads, writes);
  return reaches(Side::device, region.memory) ? 0 : region.bytes();
}

}  // namespace

DataNeeds needs_of(const CallData& data, double points, const Label& user) {
  DataNeeds needs;
  for (const Slot& slot : data) {
    const Region& region = slot.source->shape();
    const auto is_twin = [&](const Slot& other) { return has_same_data(slot, other); };
    if (region.size() == 0 || std::any_of<const Slot*>(data.begin(), &slot, is_twin)) continue;
    bool reads = false;
    bool writes = false;
    for (const Slot* other = &slot; other != data.end(); ++other) {
      if (!is_twin(*other)) continue;
      reads |= other->demand->access != Access::overwrite;
      writes |= other->demand->access != Access::in;
    }
    needs.bytes_touched += std::min(static_cast<double>(region.size()), points) *
                           static_cast<double>(region.element_size) * (reads && writes ? 2 : 1);
    if (needs.tracked.empty() && !slot.source->is_plain())
      needs.tracked.reserve(data.end() - &slot);
    const auto room = static_cast<double>(add_source(needs, *slot.source, reads, writes, user));
    needs.streams |= slot.demand->elementwise && room > 0 && slot.source->is_plain();
    if (!slot.demand->elementwise) needs.device_bytes += room;
  }
  return needs;
}

double largest_size_in(const CallData& data) {
  std::int64_t largest = 1;
  for (const Slot& slot : data) largest = std::max(largest, slot.source->shape().size());
  return static_cast<double>(largest);
}

}  // namespace wherry::detail
