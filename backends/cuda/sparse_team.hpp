#pragma once

// The threads of a GPU that solve one system: a part of a warp, or a whole block.

#include "sparse/kernel/system.hpp"

namespace wherry::detail::sparse {

inline constexpr int warp_threads = 32;

/// Both are powers of two, and there are no more columns than threads.
struct TeamShape {
  int log_threads;
  int log_columns;
};

template <class Part, bool is_complex>
class CudaTeam {
 public:
  using Element = Part;
  using Real = Part;
  using Value = ValueOf<Real, is_complex>;
  static constexpr bool is_one_thread = false;

  struct Cursor {
    Value* row;

    __device__ Value load(std::int64_t offset) const { return row[offset]; }
    __device__ void store(std::int64_t offset, const Value& value) const { row[offset] = value; }
  };

  /// A team of several warps needs one real in `exchange` for each warp and column.
  __device__ CudaTeam(TeamShape shape, Real* exchange, std::int64_t member, float* verdict)
      : shape_(shape), exchange_(exchange), member_(member), verdict_(verdict) {}

  __device__ Share all() const { return {static_cast<int>(threadIdx.x) & (size() - 1), size()}; }
  __device__ Share in_column() const {
    return {all().rank >> shape_.log_columns, size() >> shape_.log_columns};
  }
  __device__ int columns() const { return 1 << shape_.log_columns; }
  __device__ int column() const { return static_cast<int>(threadIdx.x) & (columns() - 1); }

  __device__ void barrier() const { size() > warp_threads ? __syncthreads() : __syncwarp(lanes()); }

  __device__ static void look_ahead() {}  // other teams work while this one waits

  __device__ Real worst(Real own) const { return worst_among(own, 1); }
  __device__ Real worst_in_column(Real own) const { return worst_among(own, columns()); }
  __device__ bool exceeds(Real own, Real limit) const { return worst(own) > limit; }

  __device__ Cursor open(const Rows& rows) const {
    return {reinterpret_cast<Value*>(rows.data) + member_ * rows.member};
  }

  __device__ void give_verdict(Real verdict) const {
    if (all().rank == 0) *verdict_ = static_cast<float>(verdict);
  }

 private:
  __device__ int size() const { return 1 << shape_.log_threads; }

  __device__ unsigned lanes() const {
    if (size() >= warp_threads) return ~0U;
    return ((1U << size()) - 1) << (threadIdx.x & (warp_threads - size()));
  }

  /// Over the threads whose ranks are equal modulo `classes`.
  __device__ Real worst_among(Real own, int classes) const {
    for (int gap = classes; gap < size() && gap < warp_threads; gap *= 2)
      own = worse(own, __shfl_xor_sync(lanes(), own, gap));
    if (size() <= warp_threads) return own;

    const int lane = static_cast<int>(threadIdx.x) % warp_threads;
    if (lane < classes) exchange_[threadIdx.x / warp_threads * classes + lane] = own;
    __syncthreads();
    for (int i = lane; i < size() / warp_threads * classes; i += warp_threads)
      own = worse(own, exchange_[i]);
    for (int gap = classes; gap < warp_threads; gap *= 2)
      own = worse(own, __shfl_xor_sync(~0U, own, gap));
    __syncthreads();
    return own;
  }

  TeamShape shape_;
  Real* exchange_;
  std::int64_t member_;
  float* verdict_;
};

}  // namespace wherry::detail::sparse
