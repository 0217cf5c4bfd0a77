#pragma once

// All that a component needs of the layers above transfer/. It holds its sources with a `Lease`,
// takes other memory with `buffer_for` under `waiting_for_memory`, and runs under a `ComponentCall`
// if it launches.

#include <functional>
#include <wherry/launch/detail/kernel_facts.hpp>

#include "launch/locks.hpp"
#include "tracking/eviction.hpp"
#include "tracking/lease.hpp"
#include "tracking/location.hpp"
#include "tracking/memory_wait.hpp"

namespace wherry::detail {

class Placement;

/// A call that is placed and timed as a whole, and launches kernels of its own while it holds data.
class ComponentCall {
 public:
  explicit ComponentCall(const Label& label);
  ~ComponentCall();

  /// Chooses the space as for a launch on these sources.
  Space place(std::optional<Space> where,
              const std::vector<std::pair<Source*, const Demand*>>& sources,
              const KernelFacts& facts);

  /// Calls `body` under that `MemoryShare`. It holds an instance only while it launches on it.
  void run(const Queue& queue, double share, const std::function<void()>& body);

 private:
  const Label& label_;
  std::unique_ptr<Placement> placement_;
};

/// Whether the space cannot use a leased source where it is, for elements of that alignment. For
/// borrowed data it then does what the current `Mismatch` says, naming the type that `demand`
/// gives.
bool must_copy(const Workunit& workunit, Space space, const Lease& lease, int number,
               const Demand* demand, std::size_t alignment);

}  // namespace wherry::detail
