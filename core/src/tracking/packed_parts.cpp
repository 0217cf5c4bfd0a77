#include "tracking/packed_parts.hpp"

#include "tracking/eviction.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

bool PackedParts::suit(const Region& shape) {
  const StridedCopy walk = plan_copy(shape, shape, shape);
  return walk.rank > 0 && walk.run < 64 && walk.to_strides[0] >= 256 &&
         walk.bytes() / walk.run >= 4096;
}

std::shared_ptr<const PackedPart> PackedParts::find_or_fetch(Replicas& data, Claim& claim) {
  const Part& part = claim.part;
  const Patches stale = data.validity().stale(data.boxes_of(claim), Side::host);
  const Side from = !stale.empty() && stale.front().state.is_current_on(Side::device)
                        ? Side::device
                        : Side::emulated;
  std::int64_t only_there = 0;
  for (const Patch& patch : stale) {
    if (patch.state.is_current_on(from) && !patch.state.is_zero()) only_there += patch.box.volume();
  }
  if (only_there != part.shape.size()) return nullptr;

  if (data.observer != nullptr) data.observer->check(data.boxes_of(claim), *claim.user);
  for (const auto& known : parts_) {
    if (same_elements(known->part, part)) return known;
  }
  auto fresh = std::make_shared<PackedPart>();
  fresh->part = part;
  fresh->buffer = buffer_for("a part of " + shown_name(data.subject), part.shape.bytes(),
                             backend(Side::host).default_queue(), *claim.user);
  fresh->region = Part{0, packed(part.shape, Order::any)}.in(fresh->buffer.data(), Memory::host);
  data.on(from).wait_for_writes();
  recorded_copy(fresh->region, part.in(data.on(from).data(), own_memory(from)),
                backend(from).copy_queue(CopyQueue::ready),
                {data.subject, *claim.user, Cause::stale, stale.front().state.writer->reason});
  constexpr std::size_t most = 8;
  if (parts_.size() == most) parts_.erase(parts_.begin());
  return parts_.emplace_back(std::move(fresh));
}

void PackedParts::drop(const Part& written) {
  const auto is_hit = [&](const auto& known) { return overlap(known->part, written); };
  auto kept = std::exchange(parts_, {});  // so that a failure here leaves none stale
  kept.erase(std::remove_if(kept.begin(), kept.end(), is_hit), kept.end());
  parts_ = std::move(kept);
}

}  // namespace wherry::detail
