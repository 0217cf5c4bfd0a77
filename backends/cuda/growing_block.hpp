#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "cuda/streams.hpp"

namespace wherry::detail {

/// Memory for the back end's own use. It is not Kokkos's, since a `Graph` may outlive that.
class GrowingBlock {
 public:
  explicit GrowingBlock(Memory memory = Memory::device) : is_pinned_(memory == Memory::pinned) {}
  ~GrowingBlock() { free(); }
  GrowingBlock(const GrowingBlock&) = delete;
  GrowingBlock& operator=(const GrowingBlock&) = delete;

  std::byte* data() const { return static_cast<std::byte*>(data_); }

  /// Returns true if it has moved, and lost its contents.
  bool make_room(std::size_t bytes) {
    if (bytes <= bytes_) return false;
    const BesideCaptures beside_captures;
    bytes = std::max(bytes, 2 * bytes_);
    free();
    const cudaError_t status =
        is_pinned_ ? cudaMallocHost(&data_, bytes) : cudaMalloc(&data_, bytes);
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      throw OutOfMemory("a kernel needs a workspace of " +
                        byte_count(static_cast<std::int64_t>(bytes)) +
                        ", which is not free. wherry::release_cached_memory() may make room.");
    }
    check_cuda(status, "allocate a workspace");
    bytes_ = bytes;
    return true;
  }

 private:
  /// The runtime waits for the kernels that use it.
  void free() noexcept {
    if (data_ != nullptr) is_pinned_ ? cudaFreeHost(data_) : cudaFree(data_);
    data_ = nullptr;
    bytes_ = 0;
  }

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_pinned_;
};

}  // namespace wherry::detail
