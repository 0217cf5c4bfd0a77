#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "transfer/pool.hpp"

namespace wherry::detail {

/// Threads that hold memory. One that is not known has the id of no thread.
using Holders = std::vector<std::thread::id>;

/// The memory is taken by other threads' calls, so a later try may find it.
class MemoryInUse : public OutOfMemory {
 public:
  MemoryInUse(const std::string& message, Holders threads)
      : OutOfMemory(message), holders(std::move(threads)) {}

  Holders holders;
};

/// Memory of one side, and the work that uses it. The pool reuses it only after that work.
class Buffer {
 public:
  Buffer() = default;

  /// Pooled memory for `owner`, ready for work on `queue`. Empty if there is not enough.
  Buffer(const std::string& owner, std::int64_t bytes, const Queue& queue);

  /// The user's own memory.
  static Buffer borrowing(std::byte* data, Side side);

  explicit operator bool() const { return block_ != nullptr; }
  std::byte* data() const { return block_->data; }

  /// Makes later work on `queue` wait for the marked work that it conflicts with.
  void order(const Queue& queue, Touch touch) {
    if (queues_work(block_->side)) block_->last_use.order(backend(block_->side), queue, touch);
  }

  /// All work now on `queue` may be using the buffer.
  void mark(const Queue& queue, Touch touch) {
    if (queues_work(block_->side)) block_->last_use.mark(backend(block_->side), queue, touch);
  }

  /// Whether such work needs no `order` and no `mark`, on a queue that `defers_events`.
  bool is_marked_ahead(Touch touch) const {
    return !queues_work(block_->side) || block_->last_use.is_deferred(touch);
  }

  void wait_for_writes() { block_->last_use.wait_for_writes(backend(block_->side)); }
  void wait_before(Touch touch) { block_->last_use.wait_before(backend(block_->side), touch); }

  /// Says that its size is unlikely to be asked for again.
  void note_outgrown() { block_->is_outgrown = true; }

  /// For memory that another library may still use after `Kokkos::finalize`.
  void keep_past_kokkos() { block_->outlives_kokkos = true; }

 private:
  struct GiveBack {
    void operator()(Block* block) const noexcept;
  };
  std::unique_ptr<Block, GiveBack> block_;
};

/// A buffer that one call uses on one queue, up to the end of its scope.
class ScopedBuffer {
 public:
  ScopedBuffer(Buffer buffer, const Queue& queue);
  ScopedBuffer(ScopedBuffer&&) = default;
  ~ScopedBuffer();

  std::byte* data() const { return buffer_.data(); }

  /// Adds the other threads whose calls hold one on that device, and so will soon free it.
  static void add_other_holders(Side side, Holders& holders);

 private:
  Buffer buffer_;
  Queue queue_;
};

}  // namespace wherry::detail
