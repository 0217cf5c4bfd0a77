#pragma once

// The state of the Kokkos runtime, for files that need not include Kokkos.

#include <wherry/space/space.hpp>

namespace wherry::detail {

bool kokkos_is_running();
void start_kokkos(int& argc, char** argv);
void end_kokkos();

/// As in 40701.
int kokkos_version();

/// What happens at `Kokkos::finalize`, in this order.
enum class Ending { solvers, residents, report, pools, rings, streams, count };
void at_kokkos_finalize(Ending step, void (*hook)());

/// The space on which Kokkos runs a functor that names none.
Space kokkos_default_space();

/// Whether Kokkos would give a launch from the calling thread its OpenMP threads.
bool openmp_is_in_reach();

/// Call when Kokkos has thrown from a dispatch.
void recover_from_failed_dispatch();

}  // namespace wherry::detail
