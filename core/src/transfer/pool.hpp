#pragma once

#include <list>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "transfer/last_use.hpp"

namespace wherry::detail {

struct Block;
using BlocksBySize = std::multimap<std::int64_t, Block*>;

struct Block {
  Side side;
  std::byte* data;
  std::int64_t bytes;  // 0 for the user's memory
  LastUse last_use{};
  std::string owner{};
  bool is_outgrown = false;
  bool outlives_kokkos = false;
  bool is_orphan = false;  // it was in use when the pool closed
  std::list<Block>::iterator place{};
  BlocksBySize::iterator entry{};         // while it is idle
  BlocksBySize::node_type spare_entry{};  // while it is not, so that giving it back cannot fail

  bool is_pooled() const { return bytes > 0; }
};

/// Keeps one side's buffers for reuse: freeing device memory fences the whole device, and new host
/// memory faults on every page.
class Pool {
 public:
  explicit Pool(Side side) : side_(side) {}

  /// A block of at least `bytes` that no other queue is still using, or null if memory is out.
  Block* take(std::string owner, std::int64_t bytes, const Queue& queue);
  void give_back(Block* block) noexcept;

  /// The most that this pool may hold, used or idle, or 0 for no limit.
  std::int64_t limit() const;

  /// The limit, or else the size of the side's memory.
  std::int64_t room() const;

  std::int64_t bytes_in_use();

  /// Bytes and owner, largest first.
  std::vector<std::pair<std::int64_t, std::string>> largest_holders(std::size_t count);

  /// Returns whether there were any.
  bool free_idle_blocks();

  /// Frees the memory of blocks in use too, whose owners may outlive Kokkos.
  void close();

 private:
  Block* reuse(std::int64_t least, std::int64_t most, const Queue& queue);
  bool adds_up() const;
  Block* add_block(std::int64_t bytes);
  void free_outgrown_blocks(std::int64_t bytes) noexcept;
  std::int64_t most_idle_bytes() const;
  void free_idle(Block& block) noexcept;
  void shrink_to(std::int64_t idle_bytes) noexcept;
  void free_memory(Block& block) noexcept;

  Side side_;
  std::mutex mutex_;
  std::list<Block> in_use_;
  std::list<Block> orphans_;
  std::list<Block> idle_;  // the most recently used first
  BlocksBySize idle_by_size_;
  std::int64_t used_bytes_ = 0;
  std::int64_t most_used_bytes_ = 0;
  std::int64_t idle_bytes_ = 0;
  std::int64_t idle_limit_ = 0;
};

Pool& pool(Side side);

/// Returns whether there was any. `emulated`'s counts too.
bool free_idle_host_memory();

}  // namespace wherry::detail
