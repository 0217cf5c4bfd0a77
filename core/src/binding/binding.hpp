#pragma once

#include "binding/staging.hpp"
#include "checks/checks.hpp"
#include "tracking/in_place.hpp"
#include "tracking/lease.hpp"

namespace wherry::detail {

/// Points a launch's accessors at its data with no claim, lock or allocation, and returns true, if
/// all of that data is ready where it lies. The launch then has to `withdraw` after its kernel.
/// `instance` is the lock that it holds, or null to leave Arrays alone.
bool try_to_bind_in_place(const CallData& data, const Queue& queue, const void* instance,
                          const Label& user);

/// Points a launch's accessors at memory that its queue can reach, in every other case.
class Binding {
 public:
  /// With `keeps_values`, the kernel may leave an `Overwrite` unwritten.
  Binding(const Workunit& workunit, const Queue& queue, const CallData& data,
          std::int64_t map_points, bool keeps_values)
      : workunit_(workunit),
        queue_(queue),
        data_(data),
        streaming_{map_points, false, false},
        keeps_values_(keeps_values),
        lease_(workunit.label, queue) {}

  /// Returns false, holding nothing, if another thread's call has to finish first.
  bool try_to_lease(bool had_no_room);

  /// Copies in what cannot be used where it is, and starts the checks.
  void stage();

  /// Undoes either of the two, after a failure.
  void cancel();

  /// Whether a map would need less memory if it were told that there was no room.
  bool can_stream_more() const { return is_map_on_a_device() && !streaming_.is_last_resort; }

  Lease& lease() { return lease_; }

  /// Carries those operands of a map that are not bound whole, or is null.
  ChunkedTransfer* stream() const { return staging_ != nullptr ? staging_->stream() : nullptr; }

  /// Someone other than the kernel may write this memory.
  void expect_write(const Region& region) {
    if (checks_ != nullptr) checks_->expect_write(region);
  }

  /// Says that the launch has written a result to this memory, which no copy back may undo.
  void keep_result(const Region& result);

  /// Copies written data back. After a failure, that leaves out data that was never copied in.
  void finish(bool succeeded, const void* instance);

 private:
  Side side() const { return side_of(queue_.space); }
  bool is_map_on_a_device() const { return streaming_.points > 0 && side() != Side::host; }
  Access access_of(const Slot& slot) const;
  void plan_streaming(bool had_no_room);
  std::vector<Use> uses();

  const Workunit& workunit_;
  const Queue queue_;
  const CallData data_;
  Streaming streaming_;
  const bool keeps_values_;
  bool touches_shared_memory_ = false;
  std::vector<SourceRef> results_;
  Lease lease_;
  std::unique_ptr<Staging> staging_;
  std::unique_ptr<Checks> checks_;
};

/// Copies a result from the host, where it is packed, to where the caller wants it.
void deliver_result(const Region& to, const void* packed, const Queue& queue, const Label& user);

}  // namespace wherry::detail
