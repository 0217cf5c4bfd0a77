#include "transfer/buffer.hpp"

#include <atomic>
#include <wherry/diagnostics/error.hpp>

#include "base/invariant.hpp"

namespace wherry::detail {
namespace {

std::array<std::atomic<int>, side_count> held_by_all{};
thread_local std::array<int, side_count> held_here{};

void count_held(const Queue& queue, int change) {
  const auto side = static_cast<int>(side_of(queue.space));
  held_by_all[side] += change;
  held_here[side] += change;
  WHERRY_ASSERT(held_here[side] >= 0);  // it ends on the thread that it began on
}

}  // namespace

Buffer::Buffer(const std::string& owner, std::int64_t bytes, const Queue& queue)
    : block_(pool(side_of(queue.space)).take(owner, bytes, queue)) {
  if (block_ != nullptr) order(queue, Touch::write);
}

Buffer Buffer::borrowing(std::byte* data, Side side) {
  Buffer buffer;
  buffer.block_.reset(new Block{side, data, 0});
  return buffer;
}

void Buffer::GiveBack::operator()(Block* block) const noexcept {
  if (block->is_pooled()) return pool(block->side).give_back(block);
  block->last_use.forget(backend(block->side));
  delete block;
}

ScopedBuffer::ScopedBuffer(Buffer buffer, const Queue& queue)
    : buffer_(std::move(buffer)), queue_(queue) {
  count_held(queue_, 1);
}

ScopedBuffer::~ScopedBuffer() {
  if (!buffer_) return;
  try {
    buffer_.mark(queue_, Touch::write);
  } catch (const Error&) {
    // Only a device that has already failed refuses, and the next call reports that.
  }
  buffer_ = Buffer();
  count_held(queue_, -1);
}

bool ScopedBuffer::others_hold_any(Side side) {
  return held_by_all[static_cast<int>(side)] > held_here[static_cast<int>(side)];
}

}  // namespace wherry::detail
