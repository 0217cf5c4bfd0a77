#pragma once

#include <wherry/memory/detail/slot.hpp>

#include "device/kernel_trace.hpp"

namespace wherry::detail {

/// The kernels of one call, and the data that its leases gave them.
struct CallTrace : KernelTrace {
  struct Use {
    SourceRef source;
    Access access;
    Region region;
  };

  std::vector<Use> uses;
  bool has_unknown_uses = false;

  /// `KernelTrace::current`, which is always one of these.
  static CallTrace* of_this_call() { return static_cast<CallTrace*>(current); }
};

}  // namespace wherry::detail
