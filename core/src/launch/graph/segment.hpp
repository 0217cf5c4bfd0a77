#pragma once

#include "launch/graph/recorded_call.hpp"

namespace wherry::detail {

class Lease;

/// Calls of a step that follow each other, and that a device replays as one graph.
class Segment {
 public:
  /// Takes calls that have just been traced, in place of its earlier ones.
  void assign(std::vector<const RecordedCall*> calls);

  /// Queues so many repeats. Returns false if the data is no longer where the calls found it, and
  /// throws `OutOfMemory` if it does not fit on the device all at once. It has queued nothing then.
  bool try_to_run(std::int64_t repeats, const Queue& queue);

 private:
  /// What the lease of a run takes, and which call the report names for it.
  struct Need {
    const CallTrace::Use* use;
    Access access;
    const Label* user;
  };

  struct Replay {
    int repeats = 1;
    bool is_built = false;
    std::unique_ptr<DeviceGraph> graph{};
  };

  void add_need(const CallTrace::Use& use, const Label& user);
  bool launch_all(std::int64_t repeats, const Queue& queue, Lease& lease, const void* instance);
  void build(Replay& replay, const Queue& queue) const;

  std::vector<const RecordedCall*> calls_;
  std::vector<Need> needs_;
  bool has_moved_ = false;  // between two of the calls
  Replay once_;
  Replay unrolled_;
};

}  // namespace wherry::detail
