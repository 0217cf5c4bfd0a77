#pragma once

#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// A DualView: syncs the side that a launch uses, and marks it when the launch writes.
class DualSource : public Source {
 public:
  DualSource(const Region& host, const Region& device)
      : Source(host, "an unnamed DualView"), device_(device) {}

  bool is_current_on(Side side) const override;
  const Region& acquire(const Queue& queue, bool needs_values) override;
  void release(const Queue& queue, Written written) override;

 private:
  virtual bool is_stale(bool device) const = 0;
  virtual void mark_synced() = 0;
  virtual void mark_modified(bool device) = 0;

  const Region& half(bool device) const { return device ? device_ : shape(); }
  bool uses_device_half(Side side) const;

  Region device_;
};

}  // namespace wherry::detail
