#pragma once

#include <memory>

#include "device/kernel_trace.hpp"

namespace wherry::detail {

std::unique_ptr<DeviceGraph> make_cuda_graph();

}  // namespace wherry::detail
