#pragma once

#include <cstdint>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/detail/space_list.hpp>

namespace wherry::detail {

/// Where bytes live.
enum class Memory { host, pinned, managed, device, emulated };

/// Spaces on one side see the same memory.
enum class Side { host, device, emulated };
inline constexpr int side_count = 3;

/// An execution space instance, as compiled code sees it.
struct Queue {
  Space space;
  std::uintptr_t id;         // the same for every handle of one instance
  const void* instance;      // the Kokkos object, or null for the default instance
  bool is_threaded = false;  // for `emulated`, whether the instance is OpenMP's
};

constexpr Side side_of(Space space) {
  if (space == device_space) return Side::device;
  return space == Space::emulated ? Side::emulated : Side::host;
}

/// Whether work on this side may still be running after the call that started it.
constexpr bool queues_work(Side side) { return side == Side::device; }

/// The memory that buffers of this side are made of.
constexpr Memory own_memory(Side side) {
  if (side == Side::device) return Memory::device;
  return side == Side::emulated ? Memory::emulated : Memory::host;
}

/// Whether the host and the device both reach it.
constexpr bool is_shared(Memory memory) {
  return memory == Memory::pinned || memory == Memory::managed;
}

constexpr bool reaches(Side side, Memory memory) {
  return memory == own_memory(side) || is_shared(memory);
}

/// Throws unless Kokkos is running, the settings are good, and the caller is outside every kernel
/// and every `Graph`.
void require_host_code(const Label& user);

/// Asks the device's runtime what a pointer points to.
Memory locate(const void* pointer);

/// Waits for the device's default instance, if there is a device.
void wait_for_device();

/// Whether this process was forked while Kokkos ran, and so lacks the threads of its OpenMP pool.
bool is_forked_child();

}  // namespace wherry::detail
