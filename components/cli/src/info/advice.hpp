#pragma once

// What is wrong with a build on a machine, from facts alone.

#include <optional>

#include "device/devices.hpp"
#include "device/host_threads.hpp"

namespace wherry::cli {

struct Advice {
  const char* kind;
  bool is_fatal;  // Kokkos cannot start
  std::string finding;
  std::string cure;
};

struct Threads {
  int count = 1;
  int cores = 1;
  detail::Pinning pinning = detail::Pinning::none;

  bool are_bound() const { return pinning != detail::Pinning::none; }
};

/// For a CUDA build.
std::optional<Advice> advice_on(const detail::Devices& devices);

/// For a build with OpenMP.
std::vector<Advice> advice_on(const Threads& threads);

/// As in "13.0".
std::string cuda_version(int number);

}  // namespace wherry::cli
