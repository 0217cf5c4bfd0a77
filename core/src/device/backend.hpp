#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/detail/queue.hpp>

#include "device/kernel_trace.hpp"
#include "device/strided_copy.hpp"

namespace wherry::detail {

/// A back end's handle for a point in a queue's work.
using Event = void*;

/// For copies whose data is ready, for each direction of a stream, and in place of a queue that
/// other threads cannot use.
enum class CopyQueue { ready, stream_in, stream_back, relay, count };

/// All that the core asks of one side. The defaults suit a side whose work is done on return.
/// Any thread may call it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Queue default_queue() = 0;

  /// A queue that waits for no other, unless it is ordered after an event.
  virtual Queue copy_queue(CopyQueue /*which*/) { return default_queue(); }

  /// The size of this side's memory.
  virtual std::int64_t capacity() = 0;

  /// `memory` is the side's own, or pinned. Returns null when there is not enough.
  virtual std::byte* allocate(Memory memory, std::int64_t bytes) = 0;

  /// Waits for queued work that uses the memory.
  virtual void deallocate(Memory memory, std::byte* data, std::int64_t bytes) noexcept = 0;

  /// Both ends are in memory that this side reaches.
  virtual void copy(const StridedCopy& copy, const Queue& queue) = 0;

  /// Copies the bytes from `begin` to `end`, counted along the runs. The packed end is a pinned
  /// buffer from `allocate`. Never starts threads, since workers call it.
  virtual void transfer(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                        PackedEnd packed, const Queue& queue) = 0;

  /// Readies the calling thread to dispatch to the queue.
  virtual void enter(const Queue& /*queue*/) {}
  virtual Memory locate(const void* /*pointer*/) { return Memory::host; }
  virtual void wait(const Queue& /*queue*/) {}
  virtual void wait_for_all_queues() {}

  /// Does nothing while the default queue is the only one in use, which orders all work by itself.
  virtual void wait_for_other_queues() {}

  /// Whether it means another queue on each thread.
  virtual bool is_bound_to_thread(const Queue& /*queue*/) { return false; }

  /// Whether its work goes into a graph. To copy, wait or record there throws a `CaptureError`.
  virtual bool is_capturing(const Queue& /*queue*/) { return false; }

  /// Points `event` at the end of the queue's work, creating it if it is null.
  virtual void record(Event& /*event*/, const Queue& /*queue*/) {}
  virtual bool has_passed(Event /*event*/) { return true; }
  virtual void wait_for(Event /*event*/) {}
  virtual void order_after(Event /*event*/, const Queue& /*queue*/) {}

  /// Like `record`, for events that keep the time. Returns false where the queue takes none now.
  virtual bool stamp(Event& /*event*/, const Queue& /*queue*/) { return false; }

  /// Both are stamps that have passed.
  virtual double seconds_between(Event /*begin*/, Event /*end*/) { return 0; }

  /// Only for a side whose kernels can be traced.
  virtual std::unique_ptr<DeviceGraph> make_graph() { return nullptr; }

  /// Among those that the process sees.
  virtual int device_number() { return 0; }

  virtual void destroy(Event /*event*/) noexcept {}
};

inline constexpr std::array<Side, side_count> all_sides{Side::host, Side::device, Side::emulated};

Backend& backend(Side side);

class CaptureError : public SpaceError {
 public:
  using SpaceError::SpaceError;
};

inline bool is_capturing(const Queue& queue) {
  return queues_work(side_of(queue.space)) && backend(Side::device).is_capturing(queue);
}

/// `step` is what the call would have to do.
[[noreturn]] void throw_captured(const Label& user, const std::string& step);

/// The caller's queue if it is on that side, and else the side's default one.
inline Queue queue_for(Side side, const Queue& callers) {
  return side == side_of(callers.space) ? callers : backend(side).default_queue();
}

/// Every buffer comes from here. Returns null when there is not enough memory.
std::byte* allocate(Side side, Memory memory, std::int64_t bytes);

/// Lets a test fail chosen allocations.
void fail_allocations_when(bool (*must_fail)());

// Each is defined in its folder under backends/. Without a device, the host stands in for it.
Backend& host_backend();
Backend& device_backend();
Backend& emulated_backend();

/// What the device calls itself, in messages and to a profiler.
struct DeviceNames {
  const char* toolkit;  // as its maker spells it
  const char* space;    // as Kokkos does, and so for its kinds of memory, without "Space"
  const char* pinned;
  const char* managed;
};
extern const DeviceNames device_names;

/// As in "HostSpace".
inline std::string memory_space_name(Side side) {
  return (side == Side::device ? device_names.space : "Host") + std::string("Space");
}

/// Of borrowed memory.
inline Side side_holding(Memory memory) {
  return memory == Memory::device ? Side::device : Side::host;
}

/// The fastest that uses such memory in place.
inline Space space_that_owns(Memory memory) {
  if (memory == Memory::device) return device_space;
  return is_built_in(Space::openmp) ? Space::openmp : Space::serial;
}

}  // namespace wherry::detail
