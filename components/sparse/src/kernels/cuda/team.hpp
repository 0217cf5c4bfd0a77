#pragma once

// The threads of a GPU that solve one system: a part of a warp, or a whole block.

#include "kernels/system.hpp"

namespace wherry::detail::sparse {

inline constexpr int warp_threads = 32;

/// Both are powers of two, and there are no more columns than threads.
struct TeamShape {
  int log_threads;
  int log_columns;
};

template <class Part, bool is_complex, bool refines>
class CudaTeam {
 public:
  using Element = Part;
  using Real = Part;
  using Value = ValueOf<Real, is_complex>;
  static constexpr bool is_one_thread = false;
  static constexpr bool may_refine = refines;
  static constexpr int own_columns = 1;

  struct Cursor {
    std::byte* first;
    unsigned stride;

    __device__ Value& at(int i) const {
      return *reinterpret_cast<Value*>(first + std::uint64_t{static_cast<unsigned>(i)} * stride);
    }
    __device__ Value load(int i) const { return at(i); }
    __device__ void store(int i, const Value& value) const { at(i) = value; }
  };

  /// A team of several warps needs one word in `exchange` for each warp and column.
  __device__ CudaTeam(TeamShape shape, unsigned* exchange, std::int64_t member, float* verdict)
      : shape_(shape), exchange_(exchange), member_(member), verdict_(verdict) {}

  __device__ Share all() const { return {static_cast<int>(threadIdx.x) & (size() - 1), size()}; }
  __device__ Share in_column() const {
    return {all().rank >> shape_.log_columns, size() >> shape_.log_columns};
  }
  __device__ int columns() const { return 1 << shape_.log_columns; }
  __device__ int column() const { return static_cast<int>(threadIdx.x) & (columns() - 1); }

  __device__ void barrier() const { size() > warp_threads ? __syncthreads() : meet_in_warp(); }

  /// Calls `fn(barrier)` in the threads that a program of this width needs.
  template <class Fn>
  __device__ void in_levels(int width, const Fn& fn) const {
    const bool is_narrow = width <= warp_threads;
    if (!is_narrow || all().rank < warp_threads) {
      fn([&] { is_narrow ? meet_in_warp() : barrier(); });
    }
    if (is_narrow) barrier();
  }

  __device__ static void look_ahead() {}  // other teams work while this one waits

  __device__ Real worst(Real own) const { return worst_among(own, 1); }
  __device__ Real worst_in_column(Real own) const { return worst_among(own, columns()); }
  __device__ static bool any(Real flag) { return flag > 0; }

  /// A GPU divides doubles slowly, and their leading bits are nearly their logarithms.
  __device__ __forceinline__ static void raise_to_rough_ratio(Real& largest, Real a, Real b) {
    if constexpr (std::is_same_v<Real, double>) {
      const int gap = a > 0 ? __double2hiint(a) - __double2hiint(b) : -0x3ff00000;
      const int ratio = smaller(gap, 0x40000000) + 0x3ff00000;
      largest = __hiloint2double(larger(ratio, __double2hiint(largest)), 0);
    } else {
      raise_to_ratio(largest, a, b);
    }
  }

  __device__ Real worst_in_row(Real own) const {
    if (columns() == 1) return own;
    unsigned key = key_of(own);
    for (int gap = 1; gap < columns(); gap *= 2) {
      key = larger(key, size() >= warp_threads ? __shfl_xor_sync(~0U, key, gap)
                                               : __shfl_xor_sync(lanes(), key, gap));
    }
    return size_for(key);
  }

  __device__ Cursor open(const Rows& rows, std::int64_t column) const {
    return {rows.data + (member_ * rows.member + column * rows.column) * sizeof(Value),
            static_cast<unsigned>(rows.element * sizeof(Value))};
  }

  __device__ void give(int offset, Real result) const {
    if (all().rank == 0) verdict_[offset] = static_cast<float>(result);
  }

 private:
  __device__ int size() const { return 1 << shape_.log_threads; }

  /// Of a team that is less than a warp. A constant mask is much faster where it will do.
  __device__ unsigned lanes() const {
    return ((1U << size()) - 1) << (threadIdx.x & (warp_threads - size()));
  }
  __device__ void meet_in_warp() const {
    size() >= warp_threads ? __syncwarp() : __syncwarp(lanes());
  }

  // Sizes order as their leading 32 bits do, with NaN last. A double keeps six digits.
  __device__ static unsigned key_of(Real size) {
    if constexpr (sizeof(Real) == 4) {
      return __float_as_uint(size) & ~0U >> 1;
    } else {
      return __double2hiint(size) & ~0U >> 1;
    }
  }
  __device__ static Real size_for(unsigned key) {
    if constexpr (sizeof(Real) == 4) {
      return __uint_as_float(key);
    } else {
      return __hiloint2double(static_cast<int>(key), 0);
    }
  }

  __device__ static unsigned most_in_warp(unsigned key, int classes) {
    for (int gap = warp_threads / 2; gap > 0; gap /= 2) {
      if (gap >= classes) key = larger(key, __shfl_xor_sync(~0U, key, gap));
    }
    return key;
  }

  /// Over the threads whose ranks are equal modulo `classes`.
  __device__ Real worst_among(Real own, int classes) const {
    unsigned key = key_of(own);
    if (size() < warp_threads) {
      for (int gap = classes; gap < size(); gap *= 2)
        key = larger(key, __shfl_xor_sync(lanes(), key, gap));
      return size_for(key);
    }
    key = most_in_warp(key, classes);
    if (size() == warp_threads) return size_for(key);

    const int lane = static_cast<int>(threadIdx.x % warp_threads);
    if (lane < classes) exchange_[threadIdx.x / warp_threads * classes + lane] = key;
    __syncthreads();
    WHERRY_SPARSE_ROLLED
    for (int i = lane; i < size() / warp_threads * classes; i += warp_threads)
      key = larger(key, exchange_[i]);
    __syncthreads();
    return size_for(most_in_warp(key, classes));
  }

  TeamShape shape_;
  unsigned* exchange_;
  std::int64_t member_;
  float* verdict_;
};

}  // namespace wherry::detail::sparse
