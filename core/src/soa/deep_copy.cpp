#include <wherry/soa/deep_copy.hpp>

#include "device/backend.hpp"
#include "tracking/sources/residents.hpp"

namespace wherry::detail {

Space space_for_writing(const Source& destination) {
  const Memory memory = destination.shape().memory;
  const bool can_follow =
      !destination.is_plain() || is_shared(memory) || is_under_a_resident(destination.shape());
  return can_follow ? default_space() : space_that_owns(memory);
}

}  // namespace wherry::detail
