#pragma once

#include <cuda_runtime_api.h>

#include "device/strided_copy.hpp"

namespace wherry::detail {

/// Queues a kernel that does what `copy_part_on_host` does, on memory that the device reaches.
cudaError_t copy_with_kernel(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                             PackedEnd packed, cudaStream_t stream);

}  // namespace wherry::detail
