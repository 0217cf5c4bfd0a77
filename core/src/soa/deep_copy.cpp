#include <wherry/soa/deep_copy.hpp>

#include "device/backend.hpp"
#include "tracking/sources/residents.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

Space space_for_writing(const Source& destination) {
  const Memory memory = destination.shape().memory;
  const bool can_follow =
      !destination.is_plain() || is_shared(memory) || is_under_a_resident(destination.shape());
  return can_follow ? default_space() : space_that_owns(memory);
}

void require_same_shape(const Label& label, const Source& destination, const Source& source) {
  if (same_extents(destination.shape(), source.shape())) return;
  throw ShapeError(label.describe() + " needs one shape, but the destination (" +
                   destination.name() + ") has " + destination.shape().shape() +
                   " and the source (" + source.name() + ") has " + source.shape().shape() + ".");
}

}  // namespace wherry::detail
