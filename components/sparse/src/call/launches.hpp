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

/// For each member, with A's values on the left: result = sign A right. If it `samples`,
/// result(entry) = sign Σ left(row of entry, r) right(column of entry, r) instead.
struct PatternProduct {
  Scalar scalar;
  bool samples;
  double sign;
  Rows result;
  Rows left;
  Rows right;
  Extents extents;  // of the result, but with the vectors' columns
  const int* members = nullptr;
  bool conjugates_right = false;  // if it samples
};

/// A pattern's entries, with the duplicates, where the call runs.
struct Places {
  const std::int64_t* rows;
  const std::int64_t* columns;
  const std::int64_t* by_rows;  // their numbers
  const std::int64_t* starts;   // of each row in those
};
void take_product(const Call& call, const PatternProduct& product, const Places& places);

/// Of whole numbers of 32-bit words, where the call runs.
bool have_same_bits(const Call& call, const std::byte* a, const std::byte* b, std::int64_t bytes);

// Each queues a job, and is defined in its folder under kernels/.
void run_in_lanes(const Call& call, const Job& job);
void run_in_device_teams(const Call& call, const Job& job);

}  // namespace wherry::detail::sparse
