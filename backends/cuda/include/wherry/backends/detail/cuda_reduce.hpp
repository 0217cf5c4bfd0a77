#pragma once

// A reduction in one kernel. Each thread takes lines of points, each block joins its threads'
// totals, and the last block joins those of all. No order depends on timing, so each run gives the
// same bits.

#include <wherry/backends/detail/cuda_mailbox.hpp>
#include <wherry/backends/detail/cuda_values.hpp>

namespace wherry::detail {

template <class Lines, class Kernel>
class CudaReduction {
  using Values = CudaValues<Kernel>;
  using Unit = typename Values::Unit;
  /// A large total stays in the scratch, and its mailbox only says that it is there.
  using Mail = std::conditional_t<Values::fits_registers, Unit, int>;

 public:
  /// Shared memory for eight blocks' totals, and the rest as cache. Kokkos 3 would have all shared.
  static constexpr CudaHints hints{
      256, Lines::rank > 1 ? 1 : 0,
      Values::fits_registers ? std::min<int>(sizeof(Unit) + 4, 100) : cudaSharedmemCarveoutDefault};

  /// The total goes to `result`, unless that is null.
  CudaReduction(const Lines& lines, const Kernel& kernel, void* result)
      : lines_(lines), result_(result), stride_(Values::units(kernel) | 1U) {  // odd, for the banks
    const std::size_t bytes = stride_ * sizeof(Unit);
    constexpr std::size_t most_shared = 32 << 10;
    is_shared_ = bytes * 32 <= most_shared;
    const std::size_t room = is_shared_ ? most_shared : Values::most_bytes / 2;
    while (grid_.threads > 1 && grid_.threads * bytes > room) grid_.threads /= 2;
    if (is_shared_) grid_.shared_bytes = static_cast<unsigned>(grid_.threads * bytes);
  }

  /// Divides the points for a device that runs so many blocks at once.
  void divide(int resident_blocks) {
    const auto most = static_cast<unsigned>(std::min(
        {std::max<std::size_t>(Values::most_bytes / bytes_of_block(), 1),
         CudaWorkspace::zeroed_bytes / sizeof(CudaMailbox<Mail>), std::size_t(resident_blocks)}));
    lines_.divide(std::int64_t{most} * grid_.threads);
    grid_.blocks = cuda_blocks_for(lines_.count(), grid_.threads, most);
  }

  const CudaGrid& grid() const { return grid_; }
  std::size_t scratch_bytes() const {
    return Values::fits_registers ? 0 : grid_.blocks * bytes_of_block();
  }

  __device__ __forceinline__ void run(const Kernel& kernel, std::byte* scratch) const {
    const std::size_t stride = Values::units(kernel) | 1U;
    Unit* const of_blocks = Values::in_scratch(scratch);
    Unit* const of_threads =
        Values::fits_registers || is_shared_
            ? Values::in_shared_memory()
            : of_blocks + (gridDim.x + std::size_t{blockIdx.x} * blockDim.y) * stride;

    accumulate(kernel, of_threads, [&](auto&& total) {
      const std::int64_t step = std::int64_t{gridDim.x} * blockDim.y;
#pragma unroll 1
      for (auto line = std::int64_t{blockIdx.x} * blockDim.y + threadIdx.y; line < lines_.count();
           line += step)
        lines_.visit(line, kernel, total);
    });
    if (gridDim.x > 1) {
      auto* const mailboxes = reinterpret_cast<CudaMailbox<Mail>*>(scratch);
      if (threadIdx.y == 0) {
        if constexpr (Values::fits_registers) {
          mailboxes[blockIdx.x].post(*of_threads);
        } else {
          Values::copy(kernel, of_blocks + blockIdx.x * stride, of_threads);
          __threadfence();
          mailboxes[blockIdx.x].post(0);
        }
      }
      if (blockIdx.x + 1 < gridDim.x) return;
      __syncthreads();
      accumulate(kernel, of_threads, [&](auto&& total) {
        for (unsigned block = threadIdx.y; block < gridDim.x; block += blockDim.y) {
          Mail mail;
          mailboxes[block].wait_for(mail);
          mailboxes[block].clear();
          if constexpr (Values::fits_registers) {
            kernel.combine(total, mail);
          } else {
            __threadfence();
            kernel.combine(total, Values::at(of_blocks + block * stride));
          }
        }
      });
    }
    if (threadIdx.y == 0) Values::conclude(kernel, of_threads, result_);
  }

 private:
  std::size_t bytes_of_block() const {
    return std::size_t{is_shared_ ? 1 : 1 + grid_.threads} * stride_ * sizeof(Unit);
  }

  /// Each thread calls `add(total)`. The first of `totals` then holds the block's.
  template <class Add>
  __device__ __forceinline__ static void accumulate(const Kernel& kernel, Unit* totals,
                                                    const Add& add) {
    const std::size_t stride = Values::units(kernel) | 1U;
    Unit* const own = totals + threadIdx.y * stride;
    if constexpr (Values::fits_registers) {
      Unit total;
      kernel.init(total);
      add(total);
      Values::copy(kernel, own, &total);
    } else {
      kernel.init(Values::at(own));
      add(Values::at(own));
    }
#pragma unroll 1
    for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.y < half) kernel.combine(Values::at(own), Values::at(own + half * stride));
    }
  }

  Lines lines_;
  void* result_;
  CudaGrid grid_{1, 256};
  unsigned stride_;
  bool is_shared_;
};

}  // namespace wherry::detail
