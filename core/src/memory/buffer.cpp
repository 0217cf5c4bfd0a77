#include "memory/buffer.hpp"

#include <wherry/diagnostics/error.hpp>

#include "diagnostics/text.hpp"

namespace wherry::detail {

Buffer::Buffer(std::int64_t bytes, const Queue& queue,
               const std::function<std::string()>& purpose) {
  const Side side = side_of(queue.space);
  block_.reset(pool(side).take(bytes, queue));
  if (block_ == nullptr) {
    throw OutOfMemory(purpose() + " needs " + byte_count(bytes) + " of " +
                      (side == Side::device ? "device" : "host") +
                      " memory, which is not free. Wherry holds " +
                      byte_count(pool(side).bytes_in_use()) + " of the " +
                      byte_count(backend(side).capacity()) + " there.");
  }
  order(queue);
}

ScopedBuffer::~ScopedBuffer() {
  try {
    if (buffer_) buffer_.mark(queue_);
  } catch (const Error&) {
    // Only a device that has already failed refuses, and the next call reports that.
  }
}

}  // namespace wherry::detail
