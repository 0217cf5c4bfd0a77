#pragma once

// What an ILU without fill will cost, known before Kokkos Kernels is asked for one.

#include <string>

#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// The rows of one level of a triangle do not depend on each other.
struct Levels {
  explicit Levels(const Compressed& rows);

  std::int64_t n;
  std::int64_t lower_entries;  // both with a full diagonal
  std::int64_t upper_entries;
  std::int64_t count = 0;   // in the deeper triangle
  std::int64_t widest = 0;  // in the lower one

  /// Why the ILU would cost too much, or nothing. The flags describe the Kokkos Kernels in use.
  std::string obstacle(std::int64_t room, bool splits_levels, bool scans_for_each_level) const;
};

/// The most rows to factor at once, each of which needs n integers.
int affordable_level_width(std::int64_t n);

}  // namespace wherry::detail::sparse
