#pragma once

// What a `Graph` learns of a call's kernels by watching it run, and what a device makes of that.

#include <memory>
#include <utility>
#include <vector>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

/// A back end adds what it needs to start the kernel again.
struct TracedKernel {
  virtual ~TracedKernel() = default;
  std::vector<std::byte> functor;
};

struct KernelTrace {
  std::vector<std::unique_ptr<TracedKernel>> kernels;
  std::uintptr_t queue = 0;        // on which they ran
  const char* obstacle = nullptr;  // to running them again with nothing else, or null
  bool fences = false;
  bool is_listening = false;  // to the call's own kernels, and not to those that move its data

  /// That of the call which this thread is running for a `Graph`, or null.
  static inline thread_local KernelTrace* current = nullptr;

  static KernelTrace* listening() {
    return current != nullptr && current->is_listening ? current : nullptr;
  }

  static void note_obstacle(const char* reason) {
    if (current != nullptr && current->obstacle == nullptr) current->obstacle = reason;
  }

  /// The call's own work begins or ends.
  static void listen(bool listens) {
    if (current != nullptr) current->is_listening = listens && current->obstacle == nullptr;
  }
};

/// Calls `work()`, which is all that a call does on that queue.
template <class Work>
void traced_on(const Queue& queue, const Work& work) {
  if (side_of(queue.space) != Side::device) KernelTrace::note_obstacle("it runs on the host");
  if (KernelTrace::current != nullptr) KernelTrace::current->queue = queue.id;
  KernelTrace::listen(true);
  work();
  KernelTrace::listen(false);
}

/// One call of a graph, with the numbers of the earlier nodes that it has to wait for.
struct GraphNode {
  const KernelTrace* call;
  std::vector<int> after;
};

class DeviceGraph {
 public:
  virtual ~DeviceGraph() = default;

  /// Replaces its nodes, for later launches on that queue. A call's repeats must wait for it.
  virtual void build(const std::vector<GraphNode>& nodes, const Queue& queue) = 0;
  virtual void launch(const Queue& queue) = 0;
};

}  // namespace wherry::detail
