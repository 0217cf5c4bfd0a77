#pragma once

#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>

#include "memory/buffer.hpp"

namespace wherry::detail {

/// The memory is taken by other threads' calls, so a later try may find it.
class Crowded : public OutOfMemory {
 public:
  using OutOfMemory::OutOfMemory;
};

/// A buffer for `data`, as in `"u"`, ready for work on `queue`. On a device it sends the least
/// recently used arrays home until there is room. Call it with no storage locked.
Buffer buffer_for(const std::string& data, std::int64_t bytes, const Queue& queue,
                  const Label& user);

}  // namespace wherry::detail
