#pragma once

#include <mpi.h>

#include <functional>
#include <wherry/mpi/ranks.hpp>
#include <wherry/sparse/detail/outcome.hpp>

namespace wherry::detail::mpi {

/// Calls `solve` on every rank, and joins the outcomes in rank order. `own` is this rank's part.
sparse::Outcome solve_together(const char* function, const std::function<sparse::Outcome()>& solve,
                               MPI_Comm handle, CallSite site, wherry::mpi::Shard& own);

}  // namespace wherry::detail::mpi
