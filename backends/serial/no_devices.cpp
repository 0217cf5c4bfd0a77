#include "device/backend.hpp"
#include "device/devices.hpp"

namespace wherry::detail {

const DeviceNames device_names{"GPU", "Device", "HostPinned", "Shared"};

Backend& device_backend() { return host_backend(); }

int device_count() { return 0; }
Devices survey_devices() { return {}; }

}  // namespace wherry::detail
