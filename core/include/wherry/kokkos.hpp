#pragma once

// With `namespace kk = wherry::kokkos;`, and `kk::` in place of `Kokkos::`, a Kokkos program's data
// follows its kernels.

#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/diagnostics/report.hpp>
#include <wherry/diagnostics/transfers.hpp>
#include <wherry/kokkos/algorithms.hpp>
#include <wherry/kokkos/dual_view.hpp>
#include <wherry/kokkos/newer_names.hpp>
#include <wherry/launch/graph.hpp>
#include <wherry/memory/access_scope.hpp>
#include <wherry/memory/accessors.hpp>
#include <wherry/memory/pools.hpp>

namespace wherry::kokkos {

// Every other name is Kokkos's own.
using namespace Kokkos;

namespace Experimental {
using namespace Kokkos::Experimental;
}

}  // namespace wherry::kokkos
