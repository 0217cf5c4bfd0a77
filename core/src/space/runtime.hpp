#pragma once

// The state of the Kokkos runtime, for files that need not include Kokkos.

#include <wherry/space/space.hpp>

namespace wherry::detail {

bool kokkos_is_running();

/// What happens at `Kokkos::finalize`, in this order.
enum class Ending { solvers, residents, report, pools, rings, streams, count };
void at_kokkos_finalize(Ending step, void (*hook)());

/// The space on which Kokkos runs a functor that names none.
Space kokkos_default_space();

/// Call when Kokkos has thrown from a dispatch.
void recover_from_failed_dispatch();

}  // namespace wherry::detail
