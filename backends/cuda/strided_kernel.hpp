#pragma once

#include <Kokkos_Core.hpp>

#include "space/strided_copy.hpp"

namespace wherry::detail {

/// Queues a kernel that packs, unpacks or transposes memory that the device reaches.
void copy_with_kernel(const StridedCopy& copy, const Kokkos::Cuda& exec);

}  // namespace wherry::detail
