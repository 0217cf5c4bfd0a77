#pragma once

#include <vector>

#include "communicator.hpp"

namespace wherry::detail::mpi {

/// Each rank's number, in rank order.
std::vector<std::int64_t> from_all(const Communicator& comm, std::int64_t mine);

inline constexpr int every_rank = -1;

/// Joins each rank's elements in rank order, in `all` on the root.
void gather_elements(const Communicator& comm, const void* mine, void* all,
                     const std::vector<std::int64_t>& counts, std::int64_t element_size, int root);

}  // namespace wherry::detail::mpi
