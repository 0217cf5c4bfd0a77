#pragma once

// The solver's launches, kept together since they need Kokkos and little else does.

#include "call/call.hpp"
#include "kernels/job.hpp"

namespace wherry::detail::sparse {

Queue default_queue_of(Space space);

/// The space itself, or the one that stands in for it on this thread.
Space space_that_runs(Space space);

/// Calls `work(task, worker)` for each task on the host, and rethrows the first exception.
/// Workers are numbered from 0, and each has one thread.
void for_each_task(const Call& call, const char* label, std::int64_t tasks, int workers,
                   const std::function<void(std::int64_t, int)>& work);

/// An array's rows for some members, or its first rows if the list is null.
struct ListedRows {
  Rows rows;
  const int* members;
};

struct Extents {
  std::int64_t members;
  std::int64_t elements;
  std::int64_t columns;
};

void copy_rows(const Call& call, Scalar scalar, const ListedRows& to, const ListedRows& from,
               const Extents& extents);

/// result(entry) = -Σ left(row of entry, r) * right(column of entry, r), for each member
struct OuterProducts {
  Scalar scalar;
  Rows result;
  Rows left;
  Rows right;
  bool conjugates_right;
  const std::int64_t* rows;
  const std::int64_t* columns;
  const int* members;
  Extents extents;
};
void take_outer_products(const Call& call, const OuterProducts& products);

// Each queues a job, and is defined in its folder under kernels/.
void run_in_lanes(const Call& call, const Job& job);
void run_in_device_teams(const Call& call, const Job& job);

}  // namespace wherry::detail::sparse
