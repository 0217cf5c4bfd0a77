#pragma once

#include <chrono>

namespace wherry::cli {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// The seconds so far, after which it starts again.
  double lap() {
    const double taken = seconds();
    start_ = Clock::now();
    return taken;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace wherry::cli
