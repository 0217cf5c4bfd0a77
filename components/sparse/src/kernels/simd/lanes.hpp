#pragma once

// The solver's kernel on the host, where each SIMD lane has a system of its own.

#include "kernels/job.hpp"

namespace wherry::detail::sparse {

/// A thread solves this many right-hand sides at once, or one.
inline constexpr int lane_columns = 4;

/// Takes the job's members from `begin` to `end`, as many at once as a vector has lanes.
using LaneKernel = void(const Job& job, const Workspace& layout, std::byte* space, int begin,
                        int end);

// lane_kernel.cpp is compiled once for each.
LaneKernel run_lanes_0;  // one system at a time
LaneKernel run_lanes_16;
LaneKernel run_lanes_32;
LaneKernel run_lanes_64;

}  // namespace wherry::detail::sparse
