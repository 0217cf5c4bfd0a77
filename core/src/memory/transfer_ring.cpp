#include "memory/transfer_ring.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <wherry/diagnostics/error.hpp>

#include "diagnostics/text.hpp"
#include "space/host_threads.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {
namespace {

constexpr int max_lanes = 32;
constexpr std::int64_t slot_bytes = 2 << 20;
constexpr std::int64_t smallest_chunk = 256 << 10;
static_assert(slot_bytes * 2 * max_lanes <= 256 << 20, "the promised limit of pinned memory");

struct Chunk {
  std::int64_t begin;
  std::int64_t end;
};

/// Deals a transfer out to whichever worker asks next.
class Chunks {
 public:
  Chunks(std::int64_t bytes, int workers)
      : bytes_(bytes),
        step_(std::clamp(bytes / (std::int64_t{2} * workers) / 4096 * 4096, smallest_chunk,
                         slot_bytes)) {}

  std::int64_t count() const { return (bytes_ + step_ - 1) / step_; }

  std::optional<Chunk> next() {
    const std::int64_t begin = next_.fetch_add(step_);
    if (begin >= bytes_) return std::nullopt;
    return Chunk{begin, std::min(begin + step_, bytes_)};
  }

 private:
  std::int64_t bytes_;
  std::int64_t step_;
  std::atomic<std::int64_t> next_{0};
};

/// One worker's two slots.
struct Lane {
  std::byte* memory = nullptr;
  std::array<Event, 2> crossed{};  // passes when the slot's last chunk has crossed the link
  int turn = 0;

  std::byte* slot(int which) const { return memory + which * slot_bytes; }
  void wait_for(int which, Backend& device) const {
    if (crossed[which] != nullptr) device.wait_for(crossed[which]);
  }
};

struct Ring {
  std::mutex mutex;
  std::array<Lane, max_lanes> lanes;
};

Ring& ring(Side side) {
  static auto* const rings = [] {
    at_kokkos_finalize(free_transfer_rings);
    return new std::array<Ring, side_count>;
  }();
  return (*rings)[static_cast<int>(side)];
}

/// Returns how many of the wanted lanes have their memory.
int open_lanes(Ring& ring, int wanted, Backend& device) {
  int open = 0;
  for (; open < wanted; ++open) {
    Lane& lane = ring.lanes[open];
    if (lane.memory == nullptr) lane.memory = device.allocate(Memory::pinned, 2 * slot_bytes);
    if (lane.memory == nullptr) break;
  }
  if (open == 0) {
    throw OutOfMemory("a transfer needs " + byte_count(2 * slot_bytes) +
                      " of pinned host memory, which is not free.");
  }
  return open;
}

using LaneWork = void (*)(Lane&, Chunks&, const StridedCopy&, Backend&, const Queue&);

void run_lanes(const StridedCopy& copy, const Queue& queue, LaneWork work) {
  const Side side = side_of(queue.space);
  Backend& device = backend(side);
  const int threads = std::min(host_thread_count(), max_lanes);
  Chunks chunks(copy.bytes(), threads);

  Ring& shared = ring(side);
  const std::lock_guard lock(shared.mutex);
  const int workers =
      open_lanes(shared, static_cast<int>(std::min<std::int64_t>(threads, chunks.count())), device);
  std::array<std::exception_ptr, max_lanes> failures;
  run_on_host_threads(workers, [&](int worker) {
    try {
      work(shared.lanes[worker], chunks, copy, device, queue);
    } catch (...) {
      failures[worker] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void upload_lane(Lane& lane, Chunks& chunks, const StridedCopy& copy, Backend& device,
                 const Queue& queue) {
  StridedCopy pack = copy;
  while (const auto chunk = chunks.next()) {
    const int turn = lane.turn ^= 1;
    lane.wait_for(turn, device);
    pack.to = lane.slot(turn);
    copy_part_on_host(pack, chunk->begin, chunk->end, PackedEnd::to);
    device.transfer(copy.to + chunk->begin, pack.to, chunk->end - chunk->begin, queue);
    device.record(lane.crossed[turn], queue);
  }
}

void download_lane(Lane& lane, Chunks& chunks, const StridedCopy& copy, Backend& device,
                   const Queue& queue) {
  const auto request = [&](int turn) {
    const auto chunk = chunks.next();
    if (chunk) {
      lane.wait_for(turn, device);
      device.transfer(lane.slot(turn), copy.from + chunk->begin, chunk->end - chunk->begin, queue);
      device.record(lane.crossed[turn], queue);
    }
    return chunk;
  };

  StridedCopy unpack = copy;
  auto arriving = request(0);
  for (int turn = 0; arriving; turn ^= 1) {
    const auto following = request(turn ^ 1);
    lane.wait_for(turn, device);
    unpack.from = lane.slot(turn);
    copy_part_on_host(unpack, arriving->begin, arriving->end, PackedEnd::from);
    arriving = following;
  }
}

}  // namespace

void upload_through_ring(const StridedCopy& copy, const Queue& queue) {
  run_lanes(copy, queue, upload_lane);
}

void download_through_ring(const StridedCopy& copy, const Queue& queue) {
  // First, so that a slow kernel does not keep the ring from other threads.
  backend(side_of(queue.space)).wait(queue);
  run_lanes(copy, queue, download_lane);
}

void free_transfer_rings() {
  for (const Side side : {Side::device, Side::emulated}) {
    const std::lock_guard lock(ring(side).mutex);
    for (Lane& lane : ring(side).lanes) {
      if (lane.memory != nullptr)
        backend(side).deallocate(Memory::pinned, lane.memory, 2 * slot_bytes);
      for (Event event : lane.crossed) {
        if (event != nullptr) backend(side).destroy(event);
      }
      lane = {};
    }
  }
}

}  // namespace wherry::detail
