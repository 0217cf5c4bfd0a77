#pragma once

#include "tracking/replicas.hpp"

namespace wherry::detail {

/// The values of a part, packed in host memory.
struct PackedPart {
  Part part;
  Buffer buffer;
  Region region{};
};

/// A face across the fastest dimension has one element on each page of the host's replica. Writing
/// it there and reading it again would take several times as long as the transfer, so the host
/// reads such a part from a packed copy of its own.
class PackedParts {
 public:
  /// Many short runs, far apart.
  static bool suit(const Region& shape);

  /// Null unless all of the claim's elements are on one device, and stale on the host.
  std::shared_ptr<const PackedPart> find_or_fetch(Replicas& data, Claim& claim);

  bool empty() const { return parts_.empty(); }
  void clear() { parts_.clear(); }
  void drop(const Part& written);

 private:
  std::vector<std::shared_ptr<const PackedPart>> parts_;
};

}  // namespace wherry::detail
