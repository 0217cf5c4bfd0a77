#pragma once

// What Kokkos Tools profilers are told, besides the kernels that Kokkos itself announces.

#include <cstdint>
#include <string>
#include <wherry/diagnostics/label.hpp>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

/// Shows as a `deep_copy` between two Views of that label, up to the end of its scope.
class ProfiledCopy {
 public:
  ProfiledCopy(const std::string& label, Memory to_memory, const void* to, Memory from_memory,
               const void* from, std::int64_t bytes);
  ~ProfiledCopy();
  ProfiledCopy(const ProfiledCopy&) = delete;
  ProfiledCopy& operator=(const ProfiledCopy&) = delete;
};

bool has_profiler();

/// Has Kokkos call `hear`, with a description, before each kernel and `deep_copy` and before it
/// tells a profiler. Null ends that. No other thread may be inside such a call.
void watch_kokkos_calls(void (*hear)(const std::string& what));

class ProfiledRegion {
 public:
  explicit ProfiledRegion(const Label& label);
  ~ProfiledRegion();
  ProfiledRegion(const ProfiledRegion&) = delete;
  ProfiledRegion& operator=(const ProfiledRegion&) = delete;
};

}  // namespace wherry::detail
