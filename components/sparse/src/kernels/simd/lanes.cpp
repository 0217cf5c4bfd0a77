#include "kernels/simd/lanes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "call/launches.hpp"
#include "call/members.hpp"
#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr int most_columns = 8;  // more would repeat the factorisation

/// Wide vectors gain nothing once their workspace is far out of the cache.
constexpr std::int64_t cached_bytes = 2 << 20;

struct Kernel {
  LaneKernel* run;
  std::int64_t vector_bytes;
};

/// The narrowest vectors that hold `wanted` bytes, or else the widest that this processor has.
Kernel kernel_for(std::int64_t wanted, std::int64_t real_bytes) {
  if (wanted <= real_bytes) return {run_lanes_0, real_bytes};
#ifdef WHERRY_HAS_X86_KERNELS
  if (wanted > 32 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return {run_lanes_64, 64};
  if (wanted > 16 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return {run_lanes_32, 32};
#endif
  return {run_lanes_16, 16};
}

void run_tasks(const Call& call, const Job& job, std::int64_t threads) {
  const Workspace layout =
      Workspace::of(job, job.right_hand_sides > 2 && job.refinements == 0 ? lane_columns : 1, true);
  const std::int64_t real_bytes = real_size(job.scalar);
  const std::int64_t most_bytes = std::min(call.room() / 16 / threads, cached_bytes);
  const std::int64_t lanes_to_fill = (job.count + threads - 1) / threads;
  const Kernel kernel =
      kernel_for(std::min(lanes_to_fill * real_bytes, most_bytes / layout.size), real_bytes);

  // Tasks are long enough to stream, and many enough to even out the threads and to be interrupted.
  const std::int64_t lanes = kernel.vector_bytes / real_bytes;
  const std::int64_t per_task =
      std::max<std::int64_t>(std::min(job.count / (lanes * threads * 16), (1 << 21) / layout.size),
                             1) *
      lanes;
  const std::int64_t tasks = (job.count + per_task - 1) / per_task;
  const std::int64_t workers = std::min(threads, tasks);
  const std::int64_t worker_bytes = (layout.size * kernel.vector_bytes + 127) / 128 * 128;
  const ScopedBuffer space = call.buffer("the solver's workspace", workers * worker_bytes);
  const auto work = [&](std::int64_t task, int worker) {
    kernel.run(job, layout, space.data() + worker * worker_bytes, static_cast<int>(task * per_task),
               static_cast<int>(std::min<std::int64_t>((task + 1) * per_task, job.count)));
  };
  for_each_task(call, "wherry::sparse::replay", tasks, static_cast<int>(workers), std::cref(work));
}

/// Each lane has its own factors. Where those crowd the cache, one set for all columns is faster.
bool suits_a_lane_for_each_column(const Job& job) {
  if (job.count != 1 || job.right_hand_sides < 2 || job.right_hand_sides > most_columns)
    return false;
  const std::int64_t lane_bytes = Workspace::of(job, 1, true).size * real_size(job.scalar);
  return lane_bytes * job.right_hand_sides <= cached_bytes;
}

/// A lone system gives the lanes to its right-hand sides, each as a system with the same values.
void run_columns(const Call& call, const Job& job) {
  Job columns = job;
  for (Rows* rows : {&columns.values, &columns.factors, &columns.b, &columns.x}) {
    *rows = member_of(*rows, job.member(0), job.scalar);
    rows->member = 0;
  }
  columns.b.member = job.b.column;
  columns.x.member = job.x.column;
  columns.members = nullptr;
  columns.count = static_cast<int>(std::exchange(columns.right_hand_sides, 1));
  float results[2 * most_columns] = {};
  columns.verdicts = results;
  run_tasks(call, columns, 1);

  float* const estimates = results + columns.count;
  const float least = *std::min_element(results, estimates);
  job.verdicts[0] = least < 0 ? least : std::accumulate(results, estimates, 0.0F, worse<float>);
  if (job.estimates_error)
    job.verdicts[1] = *std::max_element(estimates, estimates + columns.count);
}

}  // namespace

void run_in_lanes(const Call& call, const Job& job) {
  if (suits_a_lane_for_each_column(job)) {
    run_columns(call, job);
  } else {
    run_tasks(call, job, call.host_threads());
  }
}

}  // namespace wherry::detail::sparse
