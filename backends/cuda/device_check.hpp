#pragma once

namespace wherry::detail {

/// Why CUDA has no device, or null if it has one. Kokkos would abort instead of saying so.
const char* why_no_cuda_device();

}  // namespace wherry::detail
