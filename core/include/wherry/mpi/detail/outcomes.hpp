#pragma once

#include <mpi.h>

#include <functional>
#include <wherry/diagnostics/label.hpp>
#include <wherry/sparse/detail/outcome.hpp>

namespace wherry::detail::mpi {

/// Calls `solve` on every rank, and joins the outcomes in rank order.
sparse::Outcome solve_together(const char* function, const std::function<sparse::Outcome()>& solve,
                               MPI_Comm comm, Site site);

}  // namespace wherry::detail::mpi
