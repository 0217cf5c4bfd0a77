#pragma once

#include <algorithm>
#include <array>

#include "placement/machine.hpp"

namespace wherry::detail {

/// How long one call took, without the moves of tracked data. The machine need not be known yet.
struct Sample {
  double points = 1;
  double on_host = 0;        // from the call to its return
  double before_kernel = 0;  // the part of that
  double span = 0;           // between time stamps around the kernel; 0 if the call waited for it

  /// Until the work was done.
  double seconds(const Speeds& speeds) const {
    if (span == 0) return on_host;
    return std::max(on_host, before_kernel + span + speeds.latency - speeds.empty_span);
  }
};

/// The latest samples of one kind of call on one space.
class Timings {
 public:
  void add(const Sample& sample) { latest_[count_++ % latest_.size()] = sample; }

  std::size_t count() const { return count_; }

  /// There must be one.
  const Sample& latest() const { return latest_[(count_ - 1) % latest_.size()]; }

  /// The first sample may hold a module's loading, page faults or the waking of threads.
  bool is_warm() const { return count_ >= 2; }

  /// The best of them, since disturbances only add time, scaled to so many points.
  Sample best_for(double points, const Speeds& speeds) const {
    Sample best;
    for (std::size_t i = 0; i < std::min(count_, latest_.size()); ++i) {
      const Sample scaled = scaled_to(latest_[i], points, speeds);
      if (i == 0 || scaled.seconds(speeds) < best.seconds(speeds)) best = scaled;
    }
    return best;
  }

 private:
  static Sample scaled_to(const Sample& sample, double points, const Speeds& speeds) {
    if (points == sample.points) return sample;
    const auto scaled = [&](double seconds, double fixed) {
      return seconds + std::max(seconds - fixed, 0.0) * (points / sample.points - 1);
    };
    return {points, scaled(sample.on_host, speeds.latency), scaled(sample.before_kernel, 0),
            scaled(sample.span, speeds.empty_span)};
  }

  std::array<Sample, 5> latest_{};
  std::size_t count_ = 0;
};

}  // namespace wherry::detail
