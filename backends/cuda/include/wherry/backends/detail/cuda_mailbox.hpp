#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

namespace wherry::detail {

/// Passes one value from a block to others that wait for it. It has to be zero before.
///
/// Each word of the value travels with its own flag, so neither side needs a fence. Only a block
/// that was started later may wait, since the device need not run all at once.
/// Values are copied as bytes, as in Kokkos's own reductions, whatever their assignment does.
template <class T>
class CudaMailbox {
 public:
  __device__ __forceinline__ void post(const T& value) {
    std::uint32_t bits[words];
    memcpy(bits, static_cast<const void*>(&value), sizeof value);
    for (int w = 0; w < words; ++w) flagged_[w] = std::uint64_t{1} << 32 | bits[w];
  }

  __device__ __forceinline__ void wait_for(T& value) const {
    std::uint32_t bits[words];
    for (std::uint64_t flags = 0; flags >> 32 == 0;) {
      flags = ~std::uint64_t{0};
      for (int w = 0; w < words; ++w) {
        const std::uint64_t word = flagged_[w];
        flags &= word;
        bits[w] = static_cast<std::uint32_t>(word);
      }
    }
    memcpy(static_cast<void*>(&value), bits, sizeof value);
  }

  __device__ __forceinline__ void clear() {
    for (int w = 0; w < words; ++w) flagged_[w] = 0;
  }

 private:
  static constexpr int words = sizeof(T) / 4;
  static_assert(sizeof(T) % 4 == 0);

  volatile std::uint64_t flagged_[words];
};

}  // namespace wherry::detail
