#pragma once

// A scan of arrays, and of values that are too large for registers. They stay in global memory.
// Each thread sums a chunk of points, the sums are scanned by doubling, and each thread then goes
// through its chunk again.

#include <wherry/backends/detail/cuda_values.hpp>

namespace wherry::detail {

template <class Points, class Kernel>
class CudaChunkScan {
  using Values = CudaValues<Kernel>;
  using Unit = typename Values::Unit;

 public:
  static constexpr CudaHints hints{0, 0, cudaSharedmemCarveoutMaxL1};

  /// The total goes to `result`, unless that is null.
  CudaChunkScan(const Points& points, const Kernel& kernel, void* result)
      : points_(points), result_(result), bytes_(Values::bytes(kernel)) {
    const auto most = std::clamp<std::int64_t>(Values::most_bytes / (2 * bytes_), 1, 1 << 16);
    length_ = parts_of(points.count(), most);
    chunks_ = points.count() > 0 ? parts_of(points.count(), length_) : 1;
  }

  CudaGrid grid() const { return {cuda_blocks_for(chunks_, 64), 64}; }
  std::size_t scratch_bytes() const { return 2 * chunks_ * bytes_; }

  /// Goes on to the next kernel. Returns false after the last.
  bool advance() {
    if (distance_ >= chunks_) return false;
    distance_ = std::max<std::int64_t>(2 * distance_, 1);
    half_ = 1 - half_;
    return true;
  }

  __device__ __forceinline__ void run(const Kernel& kernel, std::byte* scratch) const {
    const std::int64_t chunk = std::int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
    if (chunk >= chunks_) return;
    const auto sum = [&](int half, std::int64_t number) {
      return Values::in_scratch(scratch) + (half * chunks_ + number) * Values::units(kernel);
    };
    Unit* const own = sum(half_, chunk);
    const bool is_final = distance_ >= chunks_;
    if (distance_ > 0 && !is_final) {
      const bool has_partner = chunk >= distance_;
      Values::copy(kernel, own, sum(1 - half_, has_partner ? chunk - distance_ : chunk));
      if (has_partner) kernel.combine(Values::at(own), Values::at(sum(1 - half_, chunk)));
      return;
    }
    if (is_final && chunk > 0) {
      Values::copy(kernel, own, sum(1 - half_, chunk - 1));
    } else {
      kernel.init(Values::at(own));
    }
    const std::int64_t end = chunk + 1 < chunks_ ? (chunk + 1) * length_ : points_.count();
#pragma unroll 1
    for (std::int64_t k = chunk * length_; k < end; ++k)
      points_.visit(k, kernel, Values::at(own), is_final);
    if (is_final && chunk + 1 == chunks_) Values::conclude(kernel, own, result_);
  }

 private:
  Points points_;
  void* result_;
  std::size_t bytes_;
  std::int64_t length_;
  std::int64_t chunks_;
  std::int64_t distance_ = 0;  // between the sums that this kernel joins; 0 for the first kernel
  int half_ = 0;               // of the scratch, which it writes
};

}  // namespace wherry::detail
