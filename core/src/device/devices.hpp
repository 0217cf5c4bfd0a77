#pragma once

// What can be said of the GPUs before Kokkos starts, which would abort where they do not suit it.

#include <cstdint>
#include <string>
#include <vector>

namespace wherry::detail {

struct Device {
  std::string name;
  int architecture;  // as in 90
  std::int64_t bytes;
  int multiprocessors;
};

/// Versions are as in 13000 for 13.0, and 0 for none.
struct Devices {
  int driver = 0;
  int runtime = 0;
  int built_for = 0;                // the architecture, or 0 if the compiler does not say
  bool runs_on_later_ones = false;  // of another major version
  std::vector<Device> found;
  std::string why_none;
};

// A build without a device finds none.
int device_count();
Devices survey_devices();

}  // namespace wherry::detail
