#include "tracking/eviction.hpp"

#include "base/text.hpp"
#include "tracking/lru_list.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

std::string shortage(const std::string& data, std::int64_t bytes, Side side, const Label& user) {
  const std::int64_t limit = pool(side).limit();
  const std::string room =
      limit > 0 ? byte_count(limit) + " that WHERRY_DEVICE_MEMORY or set_device_memory_limit allows"
                : byte_count(backend(side).capacity()) + " there";
  std::string text = user.describe() + " needs " + byte_count(bytes) + " of " +
                     (side == Side::host ? "host" : "device") + " memory for " + data +
                     ", which is not free. Wherry holds " + byte_count(pool(side).bytes_in_use()) +
                     " of the " + room + ".";
  std::vector<std::string> holders;
  for (const auto& [held, name] : pool(side).largest_holders(5)) {
    holders.push_back(name + " (" + byte_count(held) + ")");
  }
  if (!holders.empty()) text += " The largest holders are " + listed(holders, "and") + ".";
  if (side != Side::host)
    text += " What a call does not stream must fit at once; nothing was lost.";
  return text;
}

/// If there is none to evict, `holders` gets the threads that may soon free some memory.
bool evict_one(Side side, const std::string& newcomer, const Label& user, Holders& holders) {
  std::vector<Claim> claims = lone_write_claim(user);
  Claim& claim = claims.front();
  holders = claim_for_eviction(side, claim);
  if (claim.storage == nullptr) {
    ScopedBuffer::add_other_holders(side, holders);
    return false;
  }
  const Claimed claimed(claims);
  claim.storage->evict(side, newcomer, user);
  return true;
}

}  // namespace

std::unique_lock<std::mutex> lock_allocation(Side side) {
  static std::array<std::mutex, side_count> turns;
  if (side == Side::host) return {};  // where nothing is evicted
  return std::unique_lock(turns[static_cast<int>(side)]);
}

ScopedBuffer scoped_buffer_for(const std::string& data, std::int64_t bytes, const Queue& queue,
                               const Label& user) {
  const auto turn = lock_allocation(side_of(queue.space));
  return {buffer_for(data, bytes, queue, user), queue};
}

Buffer buffer_for(const std::string& data, std::int64_t bytes, const Queue& queue,
                  const Label& user) {
  const Side side = side_of(queue.space);
  while (true) {
    if (Buffer buffer(data, bytes, queue); buffer) return buffer;
    const bool could_fit = bytes <= pool(side).room();
    Holders holders;
    if (side != Side::host && could_fit && evict_one(side, data, user, holders)) continue;
    // Another thread may have let go of its memory since the first try.
    if (Buffer buffer(data, bytes, queue); buffer) return buffer;
    if (!holders.empty()) throw MemoryInUse(shortage(data, bytes, side, user), std::move(holders));
    throw OutOfMemory(shortage(data, bytes, side, user));
  }
}

}  // namespace wherry::detail
