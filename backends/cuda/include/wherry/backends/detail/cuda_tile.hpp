#pragma once

#include <cuda_runtime_api.h>

#include <new>

namespace wherry::detail {

/// A square of points that one block takes, so that it can read and write along either side.
struct CudaTile {
  static constexpr int side = 32;
  static constexpr int threads = 256;
  static constexpr int points_per_thread = side * side / threads;

  /// A thread's points are at this place along the side that it runs along, and so far across.
  __host__ __device__ __forceinline__ static int along(int thread) { return thread % side; }
  __host__ __device__ __forceinline__ static int across(int thread, int point) {
    return thread / side + point * (threads / side);
  }

  /// Trades the values of a thread's points for those of the points that it has when it runs along
  /// the other side. All threads call it together, with types of at most `bytes`.
  template <int bytes, class T>
  __host__ __device__ __forceinline__ static void transpose(
      [[maybe_unused]] int thread, [[maybe_unused]] T (&values)[points_per_thread]) {
#ifdef __CUDA_ARCH__
    T(*const rows)[side + 1] = reinterpret_cast<T(*)[side + 1]>(room<bytes>());
    for (int point = 0; point < points_per_thread; ++point)
      ::new (static_cast<void*>(&rows[across(thread, point)][along(thread)])) T(values[point]);
    __syncthreads();
    for (int point = 0; point < points_per_thread; ++point)
      ::new (static_cast<void*>(&values[point])) T(rows[along(thread)][across(thread, point)]);
    __syncthreads();
#endif
  }

 private:
#ifdef __CUDA_ARCH__
  template <int bytes>
  __device__ __forceinline__ static unsigned char* room() {
    // A column more, so that the elements of one lie in different banks.
    __shared__ __align__(16) unsigned char rows[side * (side + 1) * bytes];
    return rows;
  }
#endif
};

}  // namespace wherry::detail
