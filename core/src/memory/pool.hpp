#pragma once

#include <list>
#include <map>
#include <mutex>

#include "memory/last_use.hpp"

namespace wherry::detail {

struct Block {
  Side side;
  std::byte* data;
  std::int64_t bytes;
  LastUse last_use{};
  std::list<Block>::iterator place{};
  std::multimap<std::int64_t, Block*>::iterator entry{};  // while it is idle
};

/// Keeps one side's buffers for reuse: freeing device memory fences the whole device, and new host
/// memory faults on every page.
class Pool {
 public:
  explicit Pool(Side side) : side_(side) {}

  /// A block of at least `bytes` that no other queue is still using, or null if memory is out.
  Block* take(std::int64_t bytes, const Queue& queue);
  void give_back(Block* block) noexcept;

  std::int64_t bytes_in_use();
  void free_idle_blocks();

  /// Frees the memory of blocks in use too, whose owners may outlive Kokkos.
  void close();

 private:
  Block* reuse(std::int64_t bytes, const Queue& queue);
  void shrink_to(std::int64_t idle_bytes) noexcept;
  void free_memory(Block& block) noexcept;

  Side side_;
  std::mutex mutex_;
  std::list<Block> in_use_;
  std::list<Block> idle_;  // the most recently used first
  std::multimap<std::int64_t, Block*> idle_by_size_;
  std::int64_t idle_bytes_ = 0;
  std::int64_t idle_limit_ = 0;
};

Pool& pool(Side side);

}  // namespace wherry::detail
