#pragma once

// The state of the Kokkos runtime, for files that need not include Kokkos.

#include <atomic>
#include <utility>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/space.hpp>

namespace wherry::detail {

bool kokkos_is_running();

/// Counts from 1, and goes up with each `Kokkos::finalize` that Wherry had a part in.
inline std::atomic<int> kokkos_run_count{1};
inline int kokkos_run() { return kokkos_run_count.load(std::memory_order_relaxed); }

void start_kokkos(int& argc, char** argv);
void end_kokkos();

/// As in 40701.
int kokkos_version();

/// What happens at `Kokkos::finalize`, in this order. A hook stays for later runs.
enum class FinalizeStep {
  solvers,
  residents,
  warnings,
  report,
  pools,
  rings,
  streams,
  workspaces,
  count
};
void at_kokkos_finalize(FinalizeStep step, void (*hook)());

/// Reads `WHERRY_REPORT`, throws now if its file could not be written later, and has it written at
/// the end. report/ defines it.
void prepare_final_report();

/// The space on which Kokkos runs a functor that names none.
Space kokkos_default_space();

/// Whether Kokkos would give a launch from the calling thread its OpenMP threads.
bool openmp_is_in_reach();

/// Call when Kokkos has thrown from a dispatch.
void recover_from_failed_dispatch();

/// Says that the calling thread is starting a kernel, with its OpenMP team if `threaded`.
void enter_kernel(const Label& label, bool threaded);
void leave_kernel();

/// What the body of a `Graph` adds its calls to. launch/ defines it.
class Recorder;

/// For its scope, the calling thread's calls go to that recorder, or run at once if it is null.
class RecorderScope {
 public:
  explicit RecorderScope(Recorder* recorder) : outer_(std::exchange(current, recorder)) {}
  ~RecorderScope() { current = outer_; }
  RecorderScope(const RecorderScope&) = delete;
  RecorderScope& operator=(const RecorderScope&) = delete;

  static inline thread_local Recorder* current = nullptr;

 private:
  Recorder* outer_;
};

/// The default space, and whether the user chose it.
struct SpaceChoice {
  Space space;
  bool is_chosen;
};

/// Overrides the default space on this thread while it is not null.
inline thread_local const SpaceChoice* space_in_scope = nullptr;

/// The kernel that the calling thread is running, or null.
const Label* enclosing_kernel();

}  // namespace wherry::detail
