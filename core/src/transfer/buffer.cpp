#include "transfer/buffer.hpp"

#include <algorithm>
#include <mutex>
#include <wherry/diagnostics/error.hpp>

#include "base/invariant.hpp"

namespace wherry::detail {
namespace {

/// A thread is listed once for each of its scoped buffers.
struct ScopedHolders {
  std::mutex mutex;
  Holders threads;
};

ScopedHolders& scoped_holders(Side side) {
  static auto* const all = new std::array<ScopedHolders, side_count>;  // a static may launch last
  return (*all)[static_cast<int>(side)];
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
  if (side_of(queue_.space) == Side::host) return;  // where nobody waits for memory
  ScopedHolders& holders = scoped_holders(side_of(queue_.space));
  const std::lock_guard lock(holders.mutex);
  holders.threads.push_back(std::this_thread::get_id());
}

ScopedBuffer::~ScopedBuffer() {
  if (!buffer_) return;
  try {
    buffer_.mark(queue_, Touch::write);
  } catch (const Error&) {
    // Only a device that has already failed refuses, and the next call reports that.
  }
  buffer_ = Buffer();
  if (side_of(queue_.space) == Side::host) return;
  auto& [mutex, threads] = scoped_holders(side_of(queue_.space));
  const std::lock_guard lock(mutex);
  const auto own = std::find(threads.begin(), threads.end(), std::this_thread::get_id());
  WHERRY_ASSERT(own != threads.end());  // it ends on the thread that it began on
  threads.erase(own);
}

void ScopedBuffer::add_other_holders(Side side, Holders& holders) {
  auto& [mutex, threads] = scoped_holders(side);
  const std::lock_guard lock(mutex);
  std::remove_copy(threads.begin(), threads.end(), std::back_inserter(holders),
                   std::this_thread::get_id());
}

}  // namespace wherry::detail
