#pragma once

#include <cstdint>

namespace wherry::sparse {

enum class Status : std::uint8_t {
  solved,           // x has correct digits; or factored
  singular,         // x is NaN
  ill_conditioned,  // x is kept, but may have no correct digit
  non_finite,       // the values or b hold NaN or Inf; x is NaN
  inaccurate,       // x is the best that was found, and misses the tolerance
  inactive,         // the mask left it out; x is untouched
  not_converged,    // iteration gave up; x is its best attempt
};

/// A row or column of A that depends on the others, or nearly so.
struct Fault {
  bool is_row = false;
  std::int64_t index = 0;
};

/// The name as the enumerator spells it.
const char* status_name(Status status);

}  // namespace wherry::sparse
