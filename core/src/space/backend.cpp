#include "space/backend.hpp"

#include <wherry/config.hpp>

namespace wherry::detail {

Backend& backend(Side side) {
  if constexpr (config::kokkos_has_cuda) {
    if (side == Side::device) return cuda_backend();
  }
  return side == Side::emulated ? emulated_backend() : host_backend();
}

Memory locate(const void* pointer) {
  return pointer == nullptr ? Memory::host : backend(Side::device).locate(pointer);
}

void wait_for_device() {
  Backend& device = backend(Side::device);
  device.wait(device.default_queue());
}

}  // namespace wherry::detail
