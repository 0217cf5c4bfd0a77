#pragma once

#include <functional>
#include <memory>
#include <string>

#include "memory/pool.hpp"

namespace wherry::detail {

/// Pooled memory of one side. The pool reuses it only after the work it was marked with.
class Buffer {
 public:
  Buffer() = default;

  /// Ready for work on `queue`. Throws `OutOfMemory`, with `purpose()` in the message.
  Buffer(std::int64_t bytes, const Queue& queue, const std::function<std::string()>& purpose);

  explicit operator bool() const { return block_ != nullptr; }
  std::byte* data() const { return block_->data; }

  /// Makes later work on `queue` wait for the marked work.
  void order(const Queue& queue) { block_->last_use.order(backend(block_->side), queue); }

  /// All work now on `queue` may be using the buffer.
  void mark(const Queue& queue) { block_->last_use.mark(backend(block_->side), queue); }

 private:
  struct GiveBack {
    void operator()(Block* block) const noexcept { pool(block->side).give_back(block); }
  };
  std::unique_ptr<Block, GiveBack> block_;
};

/// A buffer that work on one queue uses, up to the end of its scope.
class ScopedBuffer {
 public:
  ScopedBuffer(std::int64_t bytes, const Queue& queue, const std::function<std::string()>& purpose)
      : buffer_(bytes, queue, purpose), queue_(queue) {}
  ScopedBuffer(ScopedBuffer&&) = default;
  ~ScopedBuffer();

  std::byte* data() const { return buffer_.data(); }

 private:
  Buffer buffer_;
  Queue queue_;
};

}  // namespace wherry::detail
