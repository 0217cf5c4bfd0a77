#include "memory/pool.hpp"

#include <array>
#include <wherry/memory/pools.hpp>

#include "memory/transfer_ring.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {
namespace {

constexpr std::array sides{Side::host, Side::device, Side::emulated};

/// Sixteen sizes for each power of two: near sizes share blocks, and little is wasted.
std::int64_t size_class(std::int64_t bytes) {
  std::int64_t step = 256;
  while (step * 32 < bytes) step *= 2;
  return (std::max<std::int64_t>(bytes, 1) + step - 1) / step * step;
}

void close_pools() {
  for (const Side side : sides) pool(side).close();
}

}  // namespace

Block* Pool::take(std::int64_t bytes, const Queue& queue) {
  const std::lock_guard lock(mutex_);
  std::int64_t size = size_class(bytes);
  if (Block* block = reuse(size, queue)) return block;

  Backend& memory = backend(side_);
  if (idle_limit_ == 0) {
    // The rest is the application's, whose own allocations cannot make the pool shrink.
    idle_limit_ = memory.capacity() / (side_ == Side::device ? 4 : 8);
  }
  std::byte* data = memory.allocate(own_memory(side_), size);
  if (data == nullptr) {
    shrink_to(0);
    size = std::max<std::int64_t>(bytes, 1);
    data = memory.allocate(own_memory(side_), size);
    if (data == nullptr) return nullptr;
  }
  in_use_.push_front({side_, data, size});
  in_use_.front().place = in_use_.begin();
  return &in_use_.front();
}

Block* Pool::reuse(std::int64_t bytes, const Queue& queue) {
  const auto end = idle_by_size_.upper_bound(bytes + bytes / 4);
  for (auto entry = idle_by_size_.lower_bound(bytes); entry != end; ++entry) {
    Block* block = entry->second;
    if (!block->last_use.is_free_for(backend(side_), queue)) continue;
    idle_by_size_.erase(entry);
    idle_bytes_ -= block->bytes;
    in_use_.splice(in_use_.begin(), idle_, block->place);
    return block;
  }
  return nullptr;
}

void Pool::give_back(Block* block) noexcept {
  const std::lock_guard lock(mutex_);
  if (block->data == nullptr || block->bytes > idle_limit_) {
    free_memory(*block);
    in_use_.erase(block->place);
    return;
  }
  idle_.splice(idle_.begin(), in_use_, block->place);
  block->entry = idle_by_size_.emplace(block->bytes, block);
  idle_bytes_ += block->bytes;
  shrink_to(idle_limit_);
}

std::int64_t Pool::bytes_in_use() {
  const std::lock_guard lock(mutex_);
  std::int64_t total = 0;
  for (const Block& block : in_use_) total += block.bytes;
  return total;
}

void Pool::free_idle_blocks() {
  const std::lock_guard lock(mutex_);
  shrink_to(0);
}

void Pool::close() {
  const std::lock_guard lock(mutex_);
  shrink_to(0);
  for (Block& block : in_use_) free_memory(block);
}

void Pool::shrink_to(std::int64_t idle_bytes) noexcept {
  while (idle_bytes_ > idle_bytes) {
    Block& oldest = idle_.back();
    idle_bytes_ -= oldest.bytes;
    idle_by_size_.erase(oldest.entry);
    free_memory(oldest);
    idle_.pop_back();
  }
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
    at_kokkos_finalize(close_pools);
    return new std::array<Pool, side_count>{Pool(sides[0]), Pool(sides[1]), Pool(sides[2])};
  }();
  return (*pools)[static_cast<int>(side)];
}

}  // namespace wherry::detail

void wherry::release_cached_memory() {
  if (!detail::kokkos_is_running()) return;
  for (const detail::Side side : detail::sides) detail::pool(side).free_idle_blocks();
  detail::free_transfer_rings();
}
