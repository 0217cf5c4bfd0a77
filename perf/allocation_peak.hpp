#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <string>

namespace perf {

/// The most bytes that Kokkos has allocated in one memory space since this was made. There can be
/// one at a time.
class AllocationPeak {
 public:
  explicit AllocationPeak(const char* space_name) {
    space = space_name;
    now = peak = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(note<1>);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(note<-1>);
  }
  ~AllocationPeak() {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(nullptr);
  }
  AllocationPeak(const AllocationPeak&) = delete;
  AllocationPeak& operator=(const AllocationPeak&) = delete;

  static double bytes() { return peak; }

 private:
  template <int sign>
  static void note(Kokkos::Tools::SpaceHandle handle, const char* /*label*/, const void* /*data*/,
                   std::uint64_t size) {
    if (handle.name == space) now += sign * static_cast<double>(size);
    peak = std::max(peak, now);
  }

  static inline std::string space;
  static inline double now = 0;
  static inline double peak = 0;
};

}  // namespace perf
