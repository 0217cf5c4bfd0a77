#pragma once

// Times a call without waiting for it. A device's part is read later, from two stamps on its queue.

#include <memory>
#include <wherry/launch/detail/kernel_facts.hpp>

#include "device/backend.hpp"
#include "placement/timings.hpp"

namespace wherry::detail {

class Stopwatch {
 public:
  Stopwatch(double points, Finish finish) : sample_{points}, finish_(finish) {}

  // In this order, on one thread.
  void start(const Queue& queue);
  void kernel_begins();
  void kernel_is_queued();
  void stop();

  /// False if the device would take no stamp.
  bool is_good() const { return is_good_; }

  /// Empty while the device is still at work.
  std::optional<Sample> read() const;

 private:
  struct Destroy {
    void operator()(Event event) const noexcept;
  };
  using Stamp = std::unique_ptr<void, Destroy>;

  double lap();
  void stamp(Stamp& stamp);

  Sample sample_;
  Finish finish_;
  bool is_good_ = true;
  double last_lap_ = 0;
  double in_kokkos_ = 0;
  Queue queue_{};
  Stamp begin_;
  Stamp end_;
};

}  // namespace wherry::detail
