#pragma once

#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// A DualView: syncs the side that a launch uses, and marks it when the launch writes.
class DualSource : public Source {
 public:
  /// Each half comes with the size of the allocation that it begins, or 0.
  DualSource(const Region& host, std::size_t host_allocation, const Region& device,
             std::size_t device_allocation);

  /// Whether a launch on that side would find the values without a copy.
  bool is_current_on(Side side) const;

  /// The half on which work on `queue` finds the data, brought up to date if `needs_values`.
  const Region& acquire(const Queue& queue, const Label& user, bool needs_values);

  /// Follows `acquire`, and may be repeated.
  void record(const Queue& queue, Written written);

  const Region& half(bool device) const { return device ? device_ : shape(); }

 private:
  virtual bool is_stale(bool device) const = 0;
  virtual void mark_synced() = 0;
  virtual void mark_modified(bool device) = 0;

  bool needs_sync(bool device) const { return device_.data != shape().data && is_stale(device); }
  bool uses_device_half(Side side) const;
  void sync_tail(bool device, const Queue& queue) const;

  Region device_;
  std::int64_t tail_bytes_;  // the allocations' bytes after the last element
  bool is_whole_;
};

}  // namespace wherry::detail
