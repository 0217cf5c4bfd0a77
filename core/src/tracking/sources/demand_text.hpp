#pragma once

// An accessor's type in messages.

#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

const char* layout_name(Order order);

/// As in: <double**, Kokkos::LayoutLeft>
std::string type_arguments(const Demand& demand);

/// As in: "v" (InOut<double*>, 80 MB)
std::string describe(const Source& source, const Demand& demand, std::int64_t bytes);

}  // namespace wherry::detail
