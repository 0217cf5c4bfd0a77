#pragma once

// A scan in one pass over the data, for values that fit in registers.
//
// Each block takes a tile, and needs the total of the tiles before it. Tiles form groups of 32,
// those form groups of 32, and so on. The last tile of a group publishes the group's total. So a
// tile joins at most 31 totals of each level, always the same ones and in the same order, and each
// run gives the same bits.

#include <wherry/backends/detail/cuda_mailbox.hpp>
#include <wherry/backends/detail/cuda_values.hpp>

namespace wherry::detail {

/// Clears the words through which tiles publish their totals.
struct CudaClearScratch {
  static constexpr CudaHints hints{};

  static CudaGrid grid(std::int64_t words) { return {cuda_blocks_for(words, 256, 1024), 256}; }

  __device__ __forceinline__ static void run(std::int64_t words, std::byte* scratch) {
    auto* const first = reinterpret_cast<std::uint64_t*>(scratch + CudaWorkspace::zeroed_bytes);
    for (std::int64_t k = blockIdx.x * 256 + threadIdx.y; k < words; k += gridDim.x * 256L)
      first[k] = 0;
  }
};

/// `Points` has a `count()`, and a `visit(number, kernel, arguments...)`.
template <class Points, class Kernel>
class CudaTileScan {
  using Values = CudaValues<Kernel>;
  using Unit = typename Values::Unit;
#ifdef __CUDACC_RDC__
  static constexpr int warps = 8;  // a function from another file may need all of the registers
#else
  static constexpr int warps = sizeof(Unit) <= 64 ? 16 : 8;
#endif
  static constexpr int words = sizeof(Unit) / 4;
  /// Odd, so that threads which each go through their own hit different banks.
  static constexpr int most_items = (std::max<int>(92 / sizeof(Unit), 1) - 1) | 1;

 public:
  /// Three tiles on a multiprocessor. With more, the data has left the cache when it is read again.
  static constexpr CudaHints hints{32 * warps, 0, 71};

  /// The total goes to `result`, unless that is null.
  CudaTileScan(const Points& points, void* result)
      : points_(points),
        result_(result),
        items_(points.count() > 1 << 18 ? most_items : 1),
        tiles_(cuda_blocks_for(points.count(), 32 * warps * items_)) {
    while (std::uint64_t{tiles_ - 1} >> (5 * levels_) > 0) ++levels_;
  }

  CudaGrid grid() const {
    return {tiles_, 32 * warps, static_cast<unsigned>(sizeof(Unit) * (32 * items_ + 2) * warps)};
  }

  /// Of scratch, which must be zero.
  std::int64_t published_words() const { return start_of(levels_) * words; }

  __device__ __forceinline__ void run(const Kernel& kernel, std::byte* scratch) const {
    const int lane = static_cast<int>(threadIdx.y % 32);
    const int warp = static_cast<int>(threadIdx.y / 32);
    Unit* const of_warps = Values::in_shared_memory();
    Unit* const of_levels = of_warps + warps;
    // A warp calls the functor for neighbouring points, but each of its threads joins a run of
    // them.
    Unit* const terms = of_levels + warps + warp * 32 * items_;
    Unit* const run = terms + lane * items_;
    const std::int64_t first = (std::int64_t{blockIdx.x} * warps + warp) * 32 * items_;
    const std::int64_t rest = points_.count() - first;
    const int left = static_cast<int>(rest < 0 ? 0 : rest < 32L * items_ ? rest : 32L * items_);

    Unit sum = identity(kernel);
    if (left > 0) {
      // Past the end the last point stands in, since a test would keep the loads from overlapping.
      for_each_item([&](int item) {
        const int k = 32 * item + lane;
        Unit term = identity(kernel);
        points_.visit(first + (k < left ? k : left - 1), kernel, term, false);
        Values::copy(kernel, terms + k, &term);
      });
      __syncwarp();
      for_each_item([&](int item) {
        if (lane * items_ + item < left) kernel.combine(sum, run[item]);
      });
    }
    scan_warp(kernel, sum, lane);
    if (lane == 31) Values::copy(kernel, of_warps + warp, &sum);
    const Unit of_lanes_before = from_lane_before(sum, 1);
    __syncthreads();

    if (tiles_ > 1) look_back(kernel, scratch, of_warps, of_levels, lane, warp);
    Unit before = identity(kernel);
    for (int level = levels_ - 1; level >= 0; --level) kernel.combine(before, of_levels[level]);
    for (int other = 0; other < warp; ++other) kernel.combine(before, of_warps[other]);
    if (lane > 0) kernel.combine(before, of_lanes_before);

    for_each_item([&](int item) {
      if (lane * items_ + item >= left) return;
      const Unit term = run[item];
      Values::copy(kernel, run + item, &before);
      kernel.combine(before, term);
    });
    __syncwarp();
    for_each_item([&](int item) {
      const int k = 32 * item + lane;
      if (k >= left) return;
      Unit value = terms[k];
      points_.visit(first + k, kernel, value, true);
      if (k + 1 == left) Values::copy(kernel, terms + k, &value);
    });
    if (rest == left && left > 0 && lane == (left - 1) % 32)
      Values::conclude(kernel, terms + left - 1, result_);
    if (points_.count() == 0 && threadIdx.y == 0) Values::conclude(kernel, &before, result_);
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_each_item(const Visit& visit) const {
    if (items_ == 1) return visit(0);
    for (int item = 0; item < most_items; ++item) visit(item);
  }

  __device__ __forceinline__ static Unit identity(const Kernel& kernel) {
    Unit value;
    kernel.init(value);
    return value;
  }

  __device__ __forceinline__ static Unit from_lane_before(const Unit& own, int distance) {
    std::uint32_t bits[words];
    memcpy(bits, &own, sizeof own);
    for (std::uint32_t& word : bits) word = __shfl_up_sync(~0U, word, distance);
    Unit other;
    memcpy(static_cast<void*>(&other), bits, sizeof other);
    return other;
  }

  /// Puts the values of the lanes before it in front of each lane's own.
  __device__ __forceinline__ static void scan_warp(const Kernel& kernel, Unit& own, int lane) {
    for (int distance = 1; distance < 32; distance *= 2) {
      Unit earlier = from_lane_before(own, distance);
      if (lane < distance) continue;
      kernel.combine(earlier, own);
      Values::copy(kernel, &own, &earlier);
    }
  }

  /// The mailboxes of the levels below it.
  __host__ __device__ __forceinline__ std::int64_t start_of(int level) const {
    std::int64_t mailboxes = 0;
    for (int below = 0; below < level; ++below) mailboxes += std::int64_t{tiles_} >> (5 * below);
    return mailboxes;
  }

  __device__ __forceinline__ CudaMailbox<Unit>* mailboxes(std::byte* scratch, int level) const {
    return reinterpret_cast<CudaMailbox<Unit>*>(Values::in_scratch(scratch)) + start_of(level);
  }

  __device__ __forceinline__ void publish(std::byte* scratch, int level, const Unit& value) const {
    if (level < levels_)
      mailboxes(scratch, level)[std::int64_t{blockIdx.x} >> (5 * level)].post(value);
  }

  /// Each warp fetches one level's total of what comes before this tile.
  __device__ __forceinline__ void look_back(const Kernel& kernel, std::byte* scratch,
                                            const Unit* of_warps, Unit* of_levels, int lane,
                                            int warp) const {
    const auto digit = [](int level) { return (std::int64_t{blockIdx.x} >> (5 * level)) % 32; };
    const bool publishes = warp == 0 && lane == 31;
    Unit own = identity(kernel);
    const auto end_group = [&](int level) {
      Unit group = of_levels[level];
      kernel.combine(group, own);
      Values::copy(kernel, &own, &group);
      publish(scratch, level + 1, own);
    };
    if (publishes) {
      for (int other = 0; other < warps; ++other) kernel.combine(own, of_warps[other]);
      publish(scratch, 0, own);
    }
    __syncwarp();
    if (warp < levels_) {
      Unit earlier = identity(kernel);
      const std::int64_t start = (std::int64_t{blockIdx.x} >> (5 * warp)) - digit(warp);
      if (lane < digit(warp)) mailboxes(scratch, warp)[start + lane].wait_for(earlier);
      scan_warp(kernel, earlier, lane);
      if (lane == 31) Values::copy(kernel, of_levels + warp, &earlier);
    }
    // Before the other levels arrive, or each group would wait for the one before.
    if (publishes && digit(0) == 31) end_group(0);
    __syncthreads();
    if (!publishes || digit(0) != 31) return;
    for (int level = 1; digit(level) == 31; ++level) end_group(level);
  }

  Points points_;
  void* result_;
  int items_;
  unsigned tiles_;
  int levels_ = 0;
};

}  // namespace wherry::detail
