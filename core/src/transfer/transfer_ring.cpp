#include "transfer/transfer_ring.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "device/host_threads.hpp"
#include "device/runtime.hpp"
#include "transfer/pinned_buffer.hpp"

namespace wherry::detail {
namespace {

constexpr int max_lanes = 32;
constexpr std::int64_t slot_bytes = 2 << 20;
static_assert(slot_bytes * 2 * max_lanes <= 128 << 20, "half the promised limit of pinned memory");

struct Chunk {
  std::int64_t begin;
  std::int64_t end;
};

/// Short runs miss the cache one by one, so far fewer bytes are worth a thread.
std::int64_t smallest_chunk(const StridedCopy& copy) {
  return copy.run < 64 ? 32 << 10 : 256 << 10;
}

/// Deals a transfer out to whichever worker asks next.
class Chunks {
 public:
  Chunks(const StridedCopy& copy, int workers)
      : bytes_(copy.bytes()),
        step_(std::clamp(bytes_ / (std::int64_t{2} * workers) / 4096 * 4096, smallest_chunk(copy),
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

/// One worker's two slots. A slot's event passes when its last chunk has crossed the link.
struct WorkerSlots : PinnedBuffer<3> {
  std::array<bool, 2> is_crossing{};  // as far as is known, which spares asking the driver
  int last_turn = 0;

  std::byte* slot(int which) const { return data + which * slot_bytes; }
  int next_turn() const { return is_crossing[0] && (!is_crossing[1] || last_turn == 0) ? 1 : 0; }
  void wait_for(int which, Backend& device) {
    if (is_crossing[which]) device.wait_for(events[which]);
    is_crossing[which] = false;
  }
};

struct Ring {
  std::mutex mutex;
  std::array<WorkerSlots, max_lanes> lanes;
};

Ring& ring(Side side) {
  static auto* const rings = [] {
    at_kokkos_finalize(FinalizeStep::rings, free_transfer_rings);
    return new std::array<Ring, side_count>;
  }();
  return (*rings)[static_cast<int>(side)];
}

/// Returns how many of the wanted lanes have their memory.
int open_lanes(Side side, int wanted) {
  auto& lanes = ring(side).lanes;
  lanes[0].reserve(side, 2 * slot_bytes);
  int open = 1;
  while (open < wanted && lanes[open].try_to_reserve(side, 2 * slot_bytes)) ++open;
  return open;
}

using LaneWork = void (*)(WorkerSlots&, Chunks&, const TransferSteps&, Backend&, const Queue&);

void run_lanes(const TransferSteps& crossing, const Queue& queue, LaneWork work) {
  const Side side = side_of(queue.space);
  Backend& device = backend(side);
  const int threads = std::min(host_thread_count(), max_lanes);
  Chunks chunks(crossing.on_host, threads);

  Ring& shared = ring(side);
  const std::lock_guard lock(shared.mutex);
  const int workers =
      open_lanes(side, static_cast<int>(std::min<std::int64_t>(threads, chunks.count())));
  const bool relays = workers > 1 && device.is_bound_to_thread(queue);
  const Queue carrier = relays ? device.copy_queue(CopyQueue::relay) : queue;
  const auto hand_over = [&](const Queue& from, const Queue& to) {
    Event& handed_over = shared.lanes[0].events[2];
    device.record(handed_over, from);
    device.order_after(handed_over, to);
  };
  if (relays) hand_over(queue, carrier);
  std::array<std::exception_ptr, max_lanes> failures;
  const auto each = [&](int worker) {
    try {
      work(shared.lanes[worker], chunks, crossing, device, carrier);
    } catch (...) {
      failures[worker] = std::current_exception();
    }
  };
  run_on_host_threads(workers, std::cref(each));  // a reference, which needs no allocation
  if (relays) hand_over(carrier, queue);
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

/// Workers that meet in the driver go to sleep on its lock, and waking them can take longer than
/// their chunks. So they take turns outside it, awake.
class DriverSpinLock {
 public:
  explicit DriverSpinLock(const Queue& queue) : is_needed_(queues_work(side_of(queue.space))) {
    while (is_needed_ && taken().exchange(true, std::memory_order_acquire)) {
      while (taken().load(std::memory_order_relaxed)) std::this_thread::yield();
    }
  }
  ~DriverSpinLock() {
    if (is_needed_) taken().store(false, std::memory_order_release);
  }
  DriverSpinLock(const DriverSpinLock&) = delete;
  DriverSpinLock& operator=(const DriverSpinLock&) = delete;

 private:
  static std::atomic<bool>& taken() {
    static std::atomic<bool> is_taken{false};
    return is_taken;
  }

  bool is_needed_;
};

/// Queues a chunk's crossing of the link, from or to one of the lane's slots.
void cross(WorkerSlots& lane, int turn, StridedCopy copy, const Chunk& chunk, PackedEnd slot_is,
           Backend& device, const Queue& queue) {
  if (slot_is == PackedEnd::from) {
    copy.from = lane.slot(turn);
  } else {
    copy.to = lane.slot(turn);
  }
  const DriverSpinLock in_driver(queue);
  device.transfer(copy, chunk.begin, chunk.end, slot_is, queue);
  device.record(lane.events[turn], queue);
  lane.is_crossing[turn] = true;
  lane.last_turn = turn;
}

void upload_lane(WorkerSlots& lane, Chunks& chunks, const TransferSteps& crossing, Backend& device,
                 const Queue& queue) {
  StridedCopy pack = crossing.on_host;
  while (const auto chunk = chunks.next()) {
    const int turn = lane.next_turn();
    lane.wait_for(turn, device);
    pack.to = lane.slot(turn);
    copy_part_on_host(pack, chunk->begin, chunk->end, PackedEnd::to);
    cross(lane, turn, crossing.on_device, *chunk, PackedEnd::from, device, queue);
  }
}

void download_lane(WorkerSlots& lane, Chunks& chunks, const TransferSteps& crossing,
                   Backend& device, const Queue& queue) {
  const auto request = [&](int turn) {
    const auto chunk = chunks.next();
    if (chunk) {
      lane.wait_for(turn, device);
      cross(lane, turn, crossing.on_device, *chunk, PackedEnd::to, device, queue);
    }
    return chunk;
  };

  StridedCopy unpack = crossing.on_host;
  int turn = lane.next_turn();
  for (auto arriving = request(turn); arriving; turn ^= 1) {
    const auto following = request(turn ^ 1);
    lane.wait_for(turn, device);
    unpack.from = lane.slot(turn);
    copy_part_on_host(unpack, arriving->begin, arriving->end, PackedEnd::from);
    arriving = following;
  }
}

}  // namespace

void upload_through_ring(const TransferSteps& crossing, const Queue& queue) {
  run_lanes(crossing, queue, upload_lane);
}

void download_through_ring(const TransferSteps& crossing, const Queue& queue) {
  run_lanes(crossing, queue, download_lane);
}

void reserve_transfer_ring(Side side) {
  const std::lock_guard lock(ring(side).mutex);
  open_lanes(side, 1);
}

void free_transfer_rings() {
  for (const Side side : {Side::device, Side::emulated}) {
    const std::lock_guard lock(ring(side).mutex);
    for (WorkerSlots& lane : ring(side).lanes) {
      lane.free(side);
      lane = {};
    }
  }
}

}  // namespace wherry::detail
