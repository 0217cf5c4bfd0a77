#pragma once

// Large systems from discretised equations.

#include "workload.hpp"

namespace perf {

/// On a square or a cube, with -1.1, 2 and -0.9 along each axis, and b all ones.
Workload<double> convection_diffusion(int side, int dimensions);

/// A point source in a square with reflecting walls, at twelve points to a wavelength.
Workload<double> helmholtz(int side);

/// A stirred square of Q2-Q1 Taylor-Hood elements, with no slip and one pressure pinned.
Workload<double> stokes(int cells);

/// A batch of the one system, each with a diagonal that is a little larger than the last's.
Workload<double> drifting(Workload<double> work, std::int64_t batch);

}  // namespace perf
