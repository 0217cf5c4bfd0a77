// A plain CUDA launch, because Kokkos before 5.2 gives a team only 40 KiB of on-chip memory, and
// no barrier for a part of a warp.

#include <cuda_runtime.h>

#include <algorithm>
#include <optional>
#include <wherry/diagnostics/error.hpp>

#include "call/launches.hpp"
#include "cuda/streams.hpp"
#include "kernels/cuda/team.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr int most_threads = 1024;  // in a block, and on a multiprocessor at 64 registers each
constexpr int small_block = 128;    // of teams within a warp
constexpr int most_columns = 8;
constexpr int off_chip_resident = 8;  // systems on a multiprocessor

struct Grid {
  TeamShape shape;
  Workspace layout;
  int team_pitch;  // in reals, from one workspace to the next
  int exchange;    // the reals before the first on the chip
  std::byte* off_chip;
};

template <class Real, bool is_complex, bool is_on_chip, bool may_refine>
__global__ void __launch_bounds__(most_threads) replay(const Job job, const Grid grid) {
  extern __shared__ Complex<double> chip[];  // NOLINT(clang-diagnostic-undefined-internal)
  Real* const exchange = reinterpret_cast<Real*>(chip);
  const int own = static_cast<int>(threadIdx.x >> grid.shape.log_threads);
  const int teams = static_cast<int>(blockDim.x >> grid.shape.log_threads);
  const int first = static_cast<int>(blockIdx.x) * teams + own;
  Real* const space =
      is_on_chip ? exchange + grid.exchange + own * grid.team_pitch
                 : reinterpret_cast<Real*>(grid.off_chip) + std::int64_t{first} * grid.team_pitch;
  using Team = CudaTeam<Real, is_complex, may_refine>;
  for (int k = first; k < job.count; k += static_cast<int>(gridDim.x) * teams) {
    const Team team(grid.shape, reinterpret_cast<unsigned*>(chip), job.member(k), job.verdicts + k);
    System<Team>(job, team, grid.layout, space).run();
  }
}

void check(cudaError_t status, const Call& call) {
  if (status == cudaSuccess) return;
  throw Error(call.label().describe() + " could not start on cuda: " + cudaGetErrorString(status));
}

struct GpuLimits {
  int multiprocessors;
  int memory;        // of each
  int block_memory;  // the most for one block
};

const GpuLimits& chip_of(const Call& call) {
  static const GpuLimits chip = [&] {
    int device = 0;
    check(cudaGetDevice(&device), call);
    const auto attribute = [&](cudaDeviceAttr which) {
      int value = 0;
      check(cudaDeviceGetAttribute(&value, which, device), call);
      return value;
    };
    return GpuLimits{attribute(cudaDevAttrMultiProcessorCount),
                     attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                     attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
  }();
  return chip;
}

int log2_below(std::int64_t number) {
  int log = 0;
  while (number >> (log + 1) > 0) ++log;
  return log;
}

/// Everything about a launch but its memory off the chip.
struct Choice {
  Grid grid{};
  bool is_on_chip = false;
  int teams = 1;  // in a block
  std::int64_t team_bytes = 0;
};

/// Columns and a copy of the matrix take on-chip memory while there is some. The systems that then
/// fit on a multiprocessor share its threads.
Choice choose(const Job& job, const GpuLimits& chip, std::int64_t off_chip_room) {
  const std::int64_t real_bytes = real_size(job.scalar);
  const std::int64_t reals = size_of(job.scalar) / real_bytes;
  // An odd number of values puts the teams of a warp on different banks.
  const auto bytes_with = [&](int log_columns, bool copies) {
    return (Workspace::of(job, 1 << log_columns, copies).size / reals | 1) * reals * real_bytes;
  };
  constexpr int most_exchanged = most_threads / warp_threads * most_columns * int{sizeof(double)};
  const std::int64_t room = chip.block_memory - most_exchanged;
  Choice choice;
  choice.is_on_chip = bytes_with(0, false) <= room;

  int log_columns =
      log2_below(std::clamp<std::int64_t>(2 * job.right_hand_sides - 1, 1, most_columns));
  if (job.refinements > 0) log_columns = 0;  // so that each column is screened by itself
  while (choice.is_on_chip && bytes_with(log_columns, false) > room) --log_columns;
  const std::int64_t bytes = bytes_with(log_columns, false);
  const bool copies =
      log_columns > 0 && bytes_with(log_columns, true) <= std::min(room, bytes + bytes / 4);

  const std::int64_t resident = std::min<std::int64_t>(
      (job.count + chip.multiprocessors - 1) / chip.multiprocessors,
      choice.is_on_chip ? chip.memory / bytes_with(log_columns, copies) : off_chip_resident);
  const std::int64_t useful = (std::int64_t{job.elimination.slots} << log_columns) / 4;
  const int log_threads = log2_below(std::min(most_threads * 5 / 4 / resident, useful));
  log_columns = std::min(log_columns, log_threads);

  Grid& grid = choice.grid;
  grid.shape = {log_threads, log_columns};
  grid.layout = Workspace::of(job, 1 << log_columns, copies);
  choice.team_bytes = bytes_with(log_columns, copies);
  grid.team_pitch = static_cast<int>(choice.team_bytes / real_bytes);
  if (const int warps = (1 << log_threads) / warp_threads; warps > 1) {
    grid.exchange = ((warps << log_columns) + 3) / 4 * 4;
  } else {
    choice.teams = static_cast<int>(
        std::clamp<std::int64_t>((choice.is_on_chip ? room : off_chip_room) / choice.team_bytes, 1,
                                 small_block >> log_threads));
  }
  return choice;
}

}  // namespace

void run_in_device_teams(const Call& call, const Job& job) {
  backend(Side::device).enter(call.queue);
  const GpuLimits& chip = chip_of(call);
  const std::int64_t room = call.room() / 16;
  Choice choice = choose(job, chip, room);
  const int threads = choice.teams << choice.grid.shape.log_threads;
  const std::int64_t block_bytes = choice.teams * choice.team_bytes;

  std::int64_t blocks = (job.count + choice.teams - 1) / choice.teams;
  std::int64_t chip_bytes = choice.grid.exchange * real_size(job.scalar);
  std::optional<ScopedBuffer> off_chip;
  if (choice.is_on_chip) {
    chip_bytes += block_bytes;
  } else {
    const std::int64_t at_once = chip.multiprocessors * most_threads / threads;
    blocks = std::clamp<std::int64_t>(room / block_bytes, 1, std::min(blocks, at_once));
    off_chip.emplace(call.buffer("the solver's workspace", blocks * block_bytes));
    choice.grid.off_chip = off_chip->data();
  }

  const void* const kernel = with_type_of(job.scalar, [&](auto type) {
    using Real = typename decltype(type)::real;
    constexpr bool is_complex = decltype(type)::is_complex;
    if (!choice.is_on_chip)
      return reinterpret_cast<const void*>(&replay<Real, is_complex, false, true>);
    return reinterpret_cast<const void*>(job.refinements > 0
                                             ? &replay<Real, is_complex, true, true>
                                             : &replay<Real, is_complex, true, false>);
  });
  check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, chip.block_memory),
      call);
  void* arguments[] = {const_cast<Job*>(&job), &choice.grid};
  cudaStream_t stream = stream_named_by(call.queue);
  check(cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, chip_bytes, stream), call);
}

}  // namespace wherry::detail::sparse
