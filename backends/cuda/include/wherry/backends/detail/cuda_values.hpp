#pragma once

// How a reduction or a scan handles the values of its `ReductionKernel`.

#include <cstring>
#include <new>
#include <wherry/backends/detail/cuda_kernel.hpp>

namespace wherry::detail {

template <class Kernel>
struct CudaValues {
  /// A value is one of these, or `value_count` of them if it is an array.
  using Unit = std::remove_extent_t<typename Kernel::value_type>;
  static constexpr bool is_array = std::is_array_v<typename Kernel::value_type>;
  static constexpr bool fits_registers = !is_array && sizeof(Unit) <= 128;

  /// The most memory that values which do not fit in registers take up together.
  static constexpr std::size_t most_bytes = 32 << 20;

  __host__ __device__ __forceinline__ static unsigned units(const Kernel& kernel) {
    return is_array ? kernel.value_count : 1;
  }
  static std::size_t bytes(const Kernel& kernel) { return units(kernel) * sizeof(Unit); }

  /// What the kernel's members take.
  __device__ __forceinline__ static decltype(auto) at(Unit* value) {
    if constexpr (is_array) {
      return value;
    } else {
      return *value;
    }
  }

  __device__ __forceinline__ static void copy(const Kernel& kernel, Unit* to, const Unit* from) {
    for (unsigned n = 0; n < units(kernel); ++n) ::new (static_cast<void*>(to + n)) Unit(from[n]);
  }

  /// Runs the last hooks on the total, and copies it to `result` unless that is null.
  __device__ __forceinline__ static void conclude(const Kernel& kernel, Unit* total, void* result) {
    kernel.final(at(total));
    if (result != nullptr) copy(kernel, static_cast<Unit*>(result), total);
  }

  __device__ __forceinline__ static Unit* in_shared_memory() {
    extern __shared__ __align__(128) unsigned char wherry_shared_memory[];
    return reinterpret_cast<Unit*>(wherry_shared_memory);
  }

  __device__ __forceinline__ static Unit* in_scratch(std::byte* scratch) {
    return reinterpret_cast<Unit*>(scratch + CudaWorkspace::zeroed_bytes);
  }
};

}  // namespace wherry::detail
