#pragma once

#include <wherry/sparse/detail/engine.hpp>

namespace wherry::python {

/// Memory that the caller owns, as an argument of the solver.
detail::sparse::Argument borrow(const detail::Region& region, Access access);

}  // namespace wherry::python
