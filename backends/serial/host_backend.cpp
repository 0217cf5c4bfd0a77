#include "serial/host_backend.hpp"

#include <Kokkos_Core.hpp>
#include <atomic>
#include <numeric>

#include "device/host_memory.hpp"
#include "device/host_threads.hpp"
#include "device/tiling.hpp"

namespace wherry::detail {
namespace {

constexpr const char* allocation_label = "wherry::host_buffer";

/// Calls `work(share)` for each of so many, on a thread of its own.
template <class Work>
void share_out(int shares, const Work& work) {
  std::atomic<int> done{0};
  const auto take = [&](int share) {
    work(share);
    ++done;
  };
  if (shares > 1) run_on_host_threads(shares, std::cref(take));
  for (int share = done; share < shares; ++share) work(share);  // its thread did not start
}

/// As Kokkos splits a loop, so each thread first touches the pages that it will compute on.
void copy_along_runs(const StridedCopy& copy, int shares) {
  const std::int64_t bytes = copy.bytes();
  const auto start_of = [&](int share) {
    return share == shares ? bytes : bytes / shares * share / 64 * 64;
  };
  share_out(shares,
            [&](int share) { copy_part_on_host(copy, start_of(share), start_of(share + 1)); });
}

/// The source lies along the dimension `across`. Returns false if there is no room for buffers.
bool copy_by_tiles(StridedCopy copy, int across, int shares) {
  for (std::int64_t* each : {copy.extents, copy.to_strides, copy.from_strides})
    std::swap(each[1], each[across]);
  if (copy.extents[0] <= short_row && copy.extents[1] > short_row) {
    for (std::int64_t* each : {copy.extents, copy.to_strides, copy.from_strides})
      std::swap(each[0], each[1]);
  }
  const bool loads_directly = copy.to_strides[0] == copy.run && copy.bytes() < uncached_bytes;
  const bool stores_directly = copy.from_strides[0] == copy.run;
  const Tiling tiling(copy.rank, copy.extents, 2 * copy.run, shares);
  std::atomic<bool> had_room{true};
  share_out(shares, [&](int share) {
    TileBuffer buffer;
    if (!loads_directly && !stores_directly && !(buffer = TileBuffer(tiling.most(), copy.run)))
      return had_room.store(false);
    for (auto tile = tiling.start_of_share(share); tile < tiling.start_of_share(share + 1);
         ++tile) {
      std::int64_t first[StridedCopy::max_rank] = {};
      const Tiling::Size size = tiling.locate(tile, first);
      const auto plane = [&](const std::byte* data, const std::int64_t* strides) {
        data += std::inner_product(first, first + copy.rank, strides, std::int64_t{0});
        return Plane{const_cast<std::byte*>(data), strides[0], strides[1]};
      };
      const Plane to = plane(copy.to, copy.to_strides);
      const Plane from = plane(copy.from, copy.from_strides);
      const Plane& rows = loads_directly ? to : stores_directly ? from : buffer.plane();
      if (&rows != &from) load_tile(rows, from, size);
      if (&rows != &to) store_tile(to, rows, size);
    }
  });
  return had_room;
}

}  // namespace

Queue HostBackend::default_queue() { return {Space::serial, 0, nullptr}; }

std::int64_t HostBackend::capacity() { return host_memory_size(); }

std::byte* HostBackend::allocate(Memory /*memory*/, std::int64_t bytes) {
  try {
    return static_cast<std::byte*>(Kokkos::HostSpace().allocate(allocation_label, bytes));
  } catch (const std::exception&) {
    return nullptr;
  }
}

void HostBackend::deallocate(Memory /*memory*/, std::byte* data, std::int64_t bytes) noexcept {
  Kokkos::HostSpace().deallocate(allocation_label, data, bytes);
}

void HostBackend::copy(const StridedCopy& copy, const Queue& /*queue*/) {
  const int across = copy.from != nullptr
                         ? crossing_dimension(copy.rank, copy.extents, copy.from_strides, copy.run)
                         : 0;
  const std::int64_t worth_threads = across == 0 ? 4 << 20 : 512 << 10;
  const int shares = copy.bytes() < worth_threads ? 1 : host_thread_count();
  if (across == 0 || !copy_by_tiles(copy, across, shares)) copy_along_runs(copy, shares);
}

void HostBackend::transfer(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                           PackedEnd packed, const Queue& /*queue*/) {
  copy_part_on_host(copy, begin, end, packed);
}

Backend& host_backend() {
  static auto* const instance = new HostBackend;  // never destroyed: static Arrays may need it
  return *instance;
}

}  // namespace wherry::detail
