#include "transfer/pool.hpp"

#include <algorithm>
#include <array>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/pools.hpp>

#include "base/invariant.hpp"
#include "base/settings.hpp"
#include "device/host_memory.hpp"
#include "device/runtime.hpp"
#include "transfer/pipeline.hpp"
#include "transfer/transfer_ring.hpp"

namespace wherry::detail {
namespace {

/// Sixteen sizes for each power of two: near sizes share blocks, and little is wasted.
std::int64_t size_class(std::int64_t bytes) {
  std::int64_t step = 256;
  while (step * 32 < bytes) step *= 2;
  return (bytes + step - 1) / step * step;
}

/// Less than this is not worth a fence of the device, or the page faults of new host memory.
constexpr std::int64_t always_kept_bytes = 64 << 20;

/// The rest is the application's, whose own allocations cannot make the pool shrink.
std::int64_t share_for_idle_blocks(Side side) {
  const std::int64_t capacity = backend(side).capacity();
  return side == Side::device ? capacity / 4 : std::min(capacity, address_space_limit()) / 8;
}

void close_pools() {
  for (const Side side : all_sides) pool(side).close();
}

}  // namespace

Block* Pool::take(std::string owner, std::int64_t bytes, const Queue& queue) {
  const std::int64_t most = limit();
  const std::int64_t exact = std::max<std::int64_t>(bytes, 1);
  // Under a limit nothing is rounded up, so data that adds up to the limit fits.
  const std::int64_t size = most > 0 ? exact : size_class(exact);
  std::unique_lock lock(mutex_);
  const auto is_over_the_limit = [&] { return most > 0 && used_bytes_ + size > most; };
  if (is_over_the_limit()) return nullptr;

  Block* block = reuse(size, most > 0 ? size : size + size / 4, queue);
  if (block == nullptr) {
    idle_limit_ = share_for_idle_blocks(side_);
    free_outgrown_blocks(size);
    shrink_to(most > 0 ? std::min(most - used_bytes_ - size, idle_limit_) : idle_limit_);
    block = add_block(size);
  }
  if (block == nullptr) {
    lock.unlock();
    side_ == Side::device ? free_idle_blocks() : free_idle_host_memory();
    lock.lock();
    if (!is_over_the_limit()) block = add_block(exact);
  }
  if (block == nullptr) return nullptr;
  block->owner = std::move(owner);
  block->is_outgrown = block->outlives_kokkos = false;
  used_bytes_ += block->bytes;
  most_used_bytes_ = std::max(most_used_bytes_, used_bytes_);
  WHERRY_ASSERT(block->bytes >= bytes && (most == 0 || used_bytes_ <= most) && adds_up());
  return block;
}

/// Data that grows leaves a trail of blocks that are too small for it. They pay for its new one.
void Pool::free_outgrown_blocks(std::int64_t bytes) noexcept {
  std::int64_t freed = 0;
  for (auto newer = idle_.end();
       newer != idle_.begin() && freed < bytes && idle_bytes_ > always_kept_bytes;) {
    Block& block = *std::prev(newer);
    if (block.bytes >= bytes) {
      --newer;
    } else {
      freed += block.bytes;
      free_idle(block);
    }
  }
}

std::int64_t Pool::most_idle_bytes() const {
  const std::int64_t limit = this->limit();
  const std::int64_t most = std::min(idle_limit_, 2 * (most_used_bytes_ + always_kept_bytes));
  return limit > 0 ? std::clamp<std::int64_t>(limit - used_bytes_, 0, most) : most;
}

Block* Pool::reuse(std::int64_t least, std::int64_t most, const Queue& queue) {
  const auto end = idle_by_size_.upper_bound(most);
  for (auto entry = idle_by_size_.lower_bound(least); entry != end; ++entry) {
    Block* block = entry->second;
    if (!block->last_use.is_free_for(backend(side_), queue)) continue;
    block->spare_entry = idle_by_size_.extract(entry);
    idle_bytes_ -= block->bytes;
    in_use_.splice(in_use_.begin(), idle_, block->place);
    return block;
  }
  return nullptr;
}

/// Whether the counts agree with the lists. Long lists are not summed, which would take too long.
bool Pool::adds_up() const {
  const auto holds = [](const std::list<Block>& blocks, std::int64_t bytes) {
    if (blocks.size() > 256) return bytes > 0;
    for (const Block& block : blocks) bytes -= block.bytes;
    return bytes == 0;
  };
  return idle_.size() == idle_by_size_.size() && holds(idle_, idle_bytes_) &&
         holds(in_use_, used_bytes_);
}

Block* Pool::add_block(std::int64_t bytes) {
  std::list<Block> fresh;  // the records come first, so that a failure leaks nothing
  Block& block = fresh.emplace_back(Block{side_, nullptr, bytes});
  block.place = fresh.begin();
  block.spare_entry = idle_by_size_.extract(idle_by_size_.emplace(bytes, &block));
  block.data = allocate(side_, own_memory(side_), bytes);
  if (block.data == nullptr) return nullptr;
  in_use_.splice(in_use_.begin(), fresh);
  return &block;
}

void Pool::give_back(Block* block) noexcept {
  const std::lock_guard lock(mutex_);
  if (block->is_orphan) {
    if (side_ == Side::host) free_memory(*block);  // only Kokkos can free a device's
    orphans_.erase(block->place);
    return;
  }
  WHERRY_ASSERT(block->side == side_ && !block->spare_entry.empty());  // or it is idle already
  used_bytes_ -= block->bytes;
  if (block->bytes > idle_limit_ ||
      (block->is_outgrown && idle_bytes_ + block->bytes > always_kept_bytes)) {
    free_memory(*block);
    in_use_.erase(block->place);
    return;
  }
  idle_.splice(idle_.begin(), in_use_, block->place);
  block->entry = idle_by_size_.insert(std::move(block->spare_entry));
  idle_bytes_ += block->bytes;
  shrink_to(most_idle_bytes());
  WHERRY_ASSERT(adds_up());
}

std::int64_t Pool::limit() const { return side_ == Side::host ? 0 : device_memory_limit(); }

std::int64_t Pool::room() const {
  const std::int64_t bytes = limit();
  return bytes > 0 ? bytes : backend(side_).capacity();
}

std::int64_t Pool::bytes_in_use() {
  const std::lock_guard lock(mutex_);
  return used_bytes_;
}

std::vector<std::pair<std::int64_t, std::string>> Pool::largest_holders(std::size_t count) {
  std::vector<std::pair<std::int64_t, std::string>> holders;
  const std::lock_guard lock(mutex_);
  for (const Block& block : in_use_) holders.emplace_back(block.bytes, block.owner);
  std::sort(holders.rbegin(), holders.rend());
  holders.resize(std::min(count, holders.size()));
  return holders;
}

bool Pool::free_idle_blocks() {
  const std::lock_guard lock(mutex_);
  const bool had_any = !idle_.empty();
  shrink_to(0);
  return had_any;
}

void Pool::close() {
  const std::lock_guard lock(mutex_);
  shrink_to(0);
  for (Block& block : in_use_) {
    block.is_orphan = true;
    if (!block.outlives_kokkos) free_memory(block);
  }
  orphans_.splice(orphans_.end(), in_use_);
  used_bytes_ = most_used_bytes_ = 0;
}

void Pool::shrink_to(std::int64_t idle_bytes) noexcept {
  while (idle_bytes_ > idle_bytes) free_idle(idle_.back());
}

void Pool::free_idle(Block& block) noexcept {
  WHERRY_ASSERT(block.spare_entry.empty() && block.entry->second == &block);
  idle_bytes_ -= block.bytes;
  idle_by_size_.erase(block.entry);
  free_memory(block);
  idle_.erase(block.place);
}

void Pool::free_memory(Block& block) noexcept {
  if (block.data == nullptr) return;
  backend(side_).deallocate(own_memory(side_), block.data, block.bytes);
  block.last_use.forget(backend(side_));
  block.data = nullptr;
}

Pool& pool(Side side) {
  // Never destroyed: a static Array gives its blocks back after other statics are gone.
  static auto* const pools = [] {
    at_kokkos_finalize(FinalizeStep::pools, close_pools);
    return new std::array<Pool, side_count>{Pool(all_sides[0]), Pool(all_sides[1]),
                                            Pool(all_sides[2])};
  }();
  return (*pools)[static_cast<int>(side)];
}

bool free_idle_host_memory() {
  const bool had_emulated = pool(Side::emulated).free_idle_blocks();
  return pool(Side::host).free_idle_blocks() || had_emulated;
}

}  // namespace wherry::detail

void wherry::set_device_memory_limit(std::int64_t bytes) {
  if (bytes < 0) {
    throw Error("the device memory limit is " + std::to_string(bytes) +
                ", but must be a number of bytes, or 0 for none.");
  }
  detail::device_memory_setting.set(bytes);
  if (bytes == 0 || !detail::kokkos_is_running()) return;
  detail::pool(detail::Side::device).free_idle_blocks();
  detail::pool(detail::Side::emulated).free_idle_blocks();
}

void wherry::release_cached_memory() {
  if (!detail::kokkos_is_running()) return;
  for (const detail::Side side : detail::all_sides) detail::pool(side).free_idle_blocks();
  detail::free_transfer_rings();
  detail::free_stream_slots();
}
