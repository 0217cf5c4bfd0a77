#pragma once

#include "direct/single_system.hpp"
#include "iterative/loaded.hpp"

namespace wherry::detail::sparse {

struct Iterated {
  Finding finding{};
  Effort effort{};
  bool was_refined = false;  // with cuDSS's factors
  bool goes_to_klu = false;  // and x is not complete
};

/// Takes system `number` of a call to its status. Its matrix is loaded, and its data is where the
/// call runs. With no right-hand side, the status is that of the matrix.
Iterated iterate(const Call& call, Problem& problem, Loaded& matrix, const LoneSystem& system,
                 std::int64_t number, bool starts_from_x);

}  // namespace wherry::detail::sparse
