#pragma once

#include <wherry/space/detail/traits.hpp>

namespace wherry::detail {

template <>
struct ExecutionTraits<Kokkos::OpenMP> : HostExecutionTraits<Space::openmp> {};

}  // namespace wherry::detail
