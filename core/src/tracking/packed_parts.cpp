// A face across the fastest dimension has one element on each page of the host's replica. Writing
// it there and reading it again would take several times as long as the transfer, so the host reads
// such a part from a packed copy of its own.

#include "tracking/eviction.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {
namespace {

constexpr std::size_t most_packed_parts = 8;

/// Many short runs, far apart.
bool is_scattered(const Region& shape) {
  const StridedCopy walk = plan_copy(shape, shape, shape);
  return walk.rank > 0 && walk.run < 64 && walk.to_strides[0] >= 256 &&
         walk.bytes() / walk.run >= 4096;
}

}  // namespace

std::shared_ptr<const PackedPart> Storage::packed_for_host(Claim& claim) {
  const Part& part = claim.part;
  if (!is_scattered(part.shape)) return nullptr;
  const std::lock_guard lock(mutex_);
  catch_up_with_graphs();
  const Patches stale = validity_.stale(boxes_of(claim), Side::host);
  const Side from = !stale.empty() && stale.front().state.is_current_on(Side::device)
                        ? Side::device
                        : Side::emulated;
  std::int64_t only_there = 0;
  for (const Patch& patch : stale) {
    if (patch.state.is_current_on(from) && !patch.state.is_zero()) only_there += patch.box.volume();
  }
  if (only_there != part.shape.size()) return nullptr;

  check_home(boxes_of(claim), *claim.user);
  count_use(claim, Side::host, true);
  for (const auto& known : packed_parts_) {
    if (known->part.offset == part.offset && same_pattern(known->part.shape, part.shape))
      return known;
  }
  const Queue host = backend(Side::host).default_queue();
  auto fresh = std::make_shared<PackedPart>();
  fresh->part = part;
  fresh->buffer =
      buffer_for("a part of " + shown_name(subject_), part.shape.bytes(), host, *claim.user);
  fresh->region = Part{0, packed(part.shape, Order::any)}.in(fresh->buffer.data(), Memory::host);
  replica(from).wait_for_writes();
  recorded_copy(fresh->region, part.in(replica(from).data(), own_memory(from)),
                backend(from).copy_queue(CopyQueue::ready),
                {subject_, *claim.user, Cause::stale, stale.front().state.writer->reason});
  if (packed_parts_.size() == most_packed_parts) packed_parts_.erase(packed_parts_.begin());
  return packed_parts_.emplace_back(std::move(fresh));
}

void Storage::drop_packed_parts(const Part& written) {
  const auto is_hit = [&](const auto& known) { return overlap(known->part, written); };
  auto kept = std::exchange(packed_parts_, {});  // so that a failure here leaves none stale
  kept.erase(std::remove_if(kept.begin(), kept.end(), is_hit), kept.end());
  packed_parts_ = std::move(kept);
}

}  // namespace wherry::detail
