#pragma once

#include <wherry/space/detail/traits.hpp>

namespace wherry::detail {

template <>
struct ExecutionTraits<Kokkos::Serial> : HostExecutionTraits<Space::serial> {};

}  // namespace wherry::detail
