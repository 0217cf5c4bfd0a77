// A plain CUDA launch, because Kokkos before 5.2 gives a team only 40 KiB of on-chip memory, and
// no barrier for a part of a warp.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdlib>
#include <wherry/diagnostics/error.hpp>

#include "cuda/sparse_team.hpp"
#include "sparse/launches.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr int most_threads = 1024;  // in a block, and on a multiprocessor at 64 registers each
constexpr int small_block = 128;    // of teams within a warp

struct Grid {
  TeamShape shape;
  Workspace layout;
  int team_pitch;  // in reals, from one workspace to the next
  int exchange;    // the reals before the first on the chip
  std::byte* off_chip;
};

template <class Real, bool is_complex, bool is_on_chip, int bound = 1024>
__global__ void __launch_bounds__(bound) replay(const Job job, const Grid grid) {
  extern __shared__ Complex<double> chip[];
  Real* const exchange = reinterpret_cast<Real*>(chip);
  const int own = static_cast<int>(threadIdx.x >> grid.shape.log_threads);
  const int teams = static_cast<int>(blockDim.x >> grid.shape.log_threads);
  const int first = static_cast<int>(blockIdx.x) * teams + own;
  Real* const space = is_on_chip ? exchange + grid.exchange + own * grid.team_pitch
                                 : reinterpret_cast<Real*>(grid.off_chip) +
                                       std::int64_t{first} * grid.team_pitch;
  using Team = CudaTeam<Real, is_complex>;
  for (int k = first; k < job.count; k += static_cast<int>(gridDim.x) * teams) {
    const Team team(grid.shape, reinterpret_cast<unsigned*>(chip), job.member(k), job.verdicts + k);
    System<Team>(job, team, grid.layout, space).run();
  }
}

void check(cudaError_t status, const Call& call) {
  if (status == cudaSuccess) return;
  throw Error(call.label().describe() + " could not start on cuda: " + cudaGetErrorString(status));
}

struct Chip {
  int multiprocessors;
  int memory;        // of each
  int block_memory;  // the most for one block
  int reserved;      // for each block
};

const Chip& chip_of(const Call& call) {
  static const Chip chip = [&] {
    int device = 0;
    check(cudaGetDevice(&device), call);
    const auto attribute = [&](cudaDeviceAttr which) {
      int value = 0;
      check(cudaDeviceGetAttribute(&value, which, device), call);
      return value;
    };
    return Chip{attribute(cudaDevAttrMultiProcessorCount),
                attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
                attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
                attribute(cudaDevAttrReservedSharedMemoryPerBlock)};
  }();
  return chip;
}

int log2_below(std::int64_t number) {
  int log = 0;
  while (number >> (log + 1) > 0) ++log;
  return log;
}

int knob(const char* name, int usual) { const char* v = std::getenv(name); return v ? std::atoi(v) : usual; }

}  // namespace

void run_in_cuda_teams(const Call& call, const Job& job) {
  backend(Side::device).enter(call.queue);
  const Chip& chip = chip_of(call);
  const std::int64_t real_bytes = real_size(job.scalar);
  const bool copies = knob("K_COPY", 0);
  const auto bytes_with = [&](int log_columns) {
    return Workspace::of(job, 1 << log_columns, copies).size * real_bytes;
  };
  constexpr int most_exchanged = most_threads / warp_threads * 8 * sizeof(double);
  const std::int64_t chip_room = knob("K_ROOM", chip.block_memory) - most_exchanged;
  const bool is_on_chip = bytes_with(0) <= chip_room;

  TeamShape shape{0, log2_below(std::clamp<std::int64_t>(2 * job.right_hand_sides - 1, 1, knob("K_COLS", 8)))};
  while (is_on_chip && bytes_with(shape.log_columns) > chip_room) --shape.log_columns;

  // The systems that share a multiprocessor share its threads, but each can use only so many.
  std::int64_t resident = (job.count + chip.multiprocessors - 1) / chip.multiprocessors;
  resident = std::min(resident, is_on_chip ? chip.memory / bytes_with(shape.log_columns) : 8);
  const std::int64_t useful = (std::int64_t{job.elimination.slots} << shape.log_columns) / 4;
  shape.log_threads = knob("K_LOG", log2_below(std::min(most_threads / resident, useful)));
  shape.log_columns = std::min(shape.log_columns, shape.log_threads);

  Grid grid{shape, Workspace::of(job, 1 << shape.log_columns, copies), 0, 0, nullptr};
  // An odd number of values puts the teams of a warp on different banks.
  const std::int64_t reals = size_of(job.scalar) / real_bytes;
  grid.team_pitch = static_cast<int>((grid.layout.size / reals | 1) * reals);
  const std::int64_t team_bytes = grid.team_pitch * real_bytes;
  const int threads = 1 << shape.log_threads;
  if (threads > warp_threads) grid.exchange = (threads / warp_threads << shape.log_columns) + 3 & ~3;

  const std::int64_t most_teams = (is_on_chip ? chip_room : call.room() / 16) / team_bytes;
  const int teams = threads > warp_threads
                        ? 1
                        : static_cast<int>(std::clamp<std::int64_t>(most_teams, 1, small_block / threads));
  std::int64_t blocks = std::min((job.count + teams - 1) / teams, knob("K_BLOCKS", 1<<30));
  std::int64_t chip_bytes = grid.exchange * real_bytes;
  std::optional<ScopedBuffer> off_chip;
  if (is_on_chip) {
    chip_bytes += teams * team_bytes;
  } else {
    const std::int64_t at_once = chip.multiprocessors * most_threads / (teams * threads);
    blocks = std::clamp<std::int64_t>(most_teams / teams, 1, std::min(blocks, at_once));
    off_chip.emplace(call.buffer("the solver's workspace", blocks * teams * team_bytes));
    grid.off_chip = off_chip->data();
  }

  const void* kernel = with_type_of(job.scalar, [&](auto type) {
    using Type = decltype(type);
    return reinterpret_cast<const void*>(is_on_chip ? &replay<typename Type::real, Type::is_complex, true>
                                                    : &replay<typename Type::real, Type::is_complex, false>);
  });
  if (knob("K_REG", 0)) kernel = reinterpret_cast<const void*>(&replay<double, true, true, 768>);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, chip.block_memory),
        call);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, knob("K_CARVE", -1)), call);
  void* arguments[] = {const_cast<Job*>(&job), &grid};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const stream = reinterpret_cast<cudaStream_t>(call.queue.id);
  if (knob("K_SAY", 0)) printf("count %d slots %d tail %d steps %d levels %d | %d+%d levels %d+%d threads %d cols %d teams %d bytes %ld chip %d\n", job.count, job.elimination.slots, job.elimination.tail.size, job.elimination.program.steps.count, job.elimination.program.level_ends.count, job.sweep.before_tail.steps.count, job.sweep.after_tail.steps.count, job.sweep.before_tail.level_ends.count, job.sweep.after_tail.level_ends.count, threads, 1<<shape.log_columns, teams, team_bytes, is_on_chip);
  check(cudaLaunchKernel(kernel, dim3(blocks), dim3(teams * threads), arguments, chip_bytes, stream),
        call);
}

}  // namespace wherry::detail::sparse
