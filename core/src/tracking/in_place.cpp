#include "tracking/in_place.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "base/per_thread.hpp"
#include "tracking/sources/array_source.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

struct Publication {
  std::atomic<bool> is_active{false};
  std::atomic<int> readers{0};
  CallData data;
  Side side = Side::host;
};

template <class Test>
bool any_publication(const Test& test) {
  return PerThread<Publication>::any_other([&](Publication& each) {
    if (!each.is_active) return false;
    ++each.readers;
    const auto leave = [](Publication* read) { --read->readers; };
    const std::unique_ptr<Publication, decltype(leave)> reading(&each, leave);
    return each.is_active && test(each.data, each.side);
  });
}

}  // namespace

void publish(const CallData& data, Side side) {
  Publication& own = PerThread<Publication>::own();
  WHERRY_ASSERT(!own.is_active);
  own.data = data;
  own.side = side;
  own.is_active = true;
}

void withdraw() noexcept {
  Publication& own = PerThread<Publication>::own();
  WHERRY_ASSERT(own.is_active);
  own.is_active = false;
  while (own.readers > 0) std::this_thread::yield();
}

bool meets_use_in_place(const Claim& claim) {
  return any_publication([&](const CallData& data, Side side) {
    const auto clashes = [&](const Slot& slot) {
      if (slot.storage != claim.storage.get()) return false;
      // An event that was recorded for a device's replica now would miss the kernel.
      if (slot.storage != nullptr && queues_work(side)) return true;
      return (claim.writes || slot.writes()) && overlap(part_in_place(*slot.source), claim.part);
    };
    const auto is_hit = [&](const ResultSlot& result) {
      return claim.storage == nullptr && overlap(result.region, claim.part.shape);
    };
    return std::any_of(data.begin(), data.end(), clashes) ||
           std::any_of(data.results, data.results + data.result_count, is_hit);
  });
}

bool is_used_in_place(const Storage& storage) noexcept {
  return any_publication([&](const CallData& data, Side /*side*/) {
    return std::any_of(data.begin(), data.end(),
                       [&](const Slot& slot) { return slot.storage == &storage; });
  });
}

}  // namespace wherry::detail
