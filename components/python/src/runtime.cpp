#include "runtime.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <wherry/diagnostics/error.hpp>

#include "device/backend.hpp"
#include "device/devices.hpp"
#include "device/runtime.hpp"

namespace wherry::python {
namespace {

std::atomic<int> calls{0};
std::atomic<bool> has_ended{false};
pid_t starter = 0;  // the process that started Kokkos here, if any

void start() {
  if (detail::kokkos_is_running()) return;
  // Kokkos would abort.
  if (detail::has_device && detail::device_count() == 0) {
    throw SpaceError(
        "this Wherry was built for a GPU, but none can be used here. Install it with "
        "WHERRY_BACKEND=openmp to run without one.");
  }
  // Its warnings ask for bound threads, which would confine all of Python's to one core.
  std::string words[] = {"python", "--kokkos-disable-warnings"};
  char* arguments[] = {words[0].data(), words[1].data(), nullptr};
  int count = 2;
  detail::start_kokkos(count, arguments);
  starter = getpid();
}

}  // namespace

Running::Running() {
  static std::mutex mutex;
  static std::atomic<bool> has_started{false};
  ++calls;
  try {
    if (has_ended) throw Error("Wherry has ended, since Python is exiting.");
    if (has_started) return;
    const std::lock_guard lock(mutex);
    start();
    has_started = true;
  } catch (...) {
    --calls;
    throw;
  }
}

Running::~Running() { --calls; }

void end_runtime() {
  has_ended = true;
  if (starter != 0 && starter != getpid()) return;  // a fork has none of the other threads
  while (calls > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (starter != 0) detail::end_kokkos();
}

bool is_ending() { return has_ended; }

Space host_space() { return detail::is_built_in(Space::openmp) ? Space::openmp : Space::serial; }

void require_gpu(int number) {
  if (!detail::has_device) {
    throw SpaceError(std::string("an array is on a GPU, but this Wherry was built for the host. ") +
                     "Install it with WHERRY_BACKEND=" + space_name(detail::device_space) + ".");
  }
  if (number == detail::backend(detail::Side::device).device_number()) return;
  throw SpaceError("an array is on GPU " + std::to_string(number) +
                   ", but Wherry uses one GPU for each process. Choose it with KOKKOS_DEVICE_ID.");
}

}  // namespace wherry::python
