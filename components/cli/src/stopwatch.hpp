#pragma once

#include "base/clock.hpp"

namespace wherry::cli {

class Stopwatch {
 public:
  double seconds() const { return detail::seconds_now() - start_; }

  /// The seconds so far, after which it starts again.
  double lap() {
    const double taken = seconds();
    start_ += taken;
    return taken;
  }

 private:
  double start_ = detail::seconds_now();
};

}  // namespace wherry::cli
