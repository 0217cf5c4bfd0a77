#pragma once

#include "tracking/claims.hpp"

namespace wherry::detail {

/// The source behind an `Array`, or behind a subview of one.
class ArraySource : public Source {
 public:
  explicit ArraySource(const Region& shape) : Source(shape, "an unnamed Array", Places::tracked) {}

  /// Sets the claim's storage, which is null for an empty array, and its part.
  virtual void locate(Claim& claim) const = 0;
};

}  // namespace wherry::detail
