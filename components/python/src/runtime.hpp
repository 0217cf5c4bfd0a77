#pragma once

// Kokkos starts at first use, and ends before the interpreter does.

#include <wherry/space/space.hpp>

namespace wherry::python {

/// For its scope, Kokkos runs. Throws if it cannot start, or has ended.
class Running {
 public:
  Running();
  ~Running();
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
};

/// Ends the calls of other threads, waits for them, and then ends Kokkos if it was started here.
void end_runtime();

bool is_ending();

/// The fastest space that reaches the host's memory.
Space host_space();

/// Throws unless the solver can use that GPU.
void require_gpu(int number);

}  // namespace wherry::python
