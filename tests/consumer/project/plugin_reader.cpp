#include <wherry/diagnostics/transfers.hpp>
#include <wherry/memory/host_guard.hpp>

/// Only the state that the other plugin left says where the values are, and counts its upload.
extern "C" [[gnu::visibility("default")]] bool sees_the_doubled_values(const int* values, int n) {
  return wherry::host_read(values, n)(2) == 6 && wherry::transfers().to_device_copies == 1;
}
