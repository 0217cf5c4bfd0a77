#pragma once

#include <wherry/soa/detail/map_call.hpp>

namespace wherry::detail {

/// Has rank 0 for a scalar, and elements of no size unless the operand is an array.
Region shape_of(const Operand& operand);

}  // namespace wherry::detail
