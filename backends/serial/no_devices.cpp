#include "device/devices.hpp"

namespace wherry::detail {

int device_count() { return 0; }
Devices survey_devices() { return {}; }

}  // namespace wherry::detail
