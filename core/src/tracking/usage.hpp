#pragma once

// What placement needs to know of tracked data, and what it notes there.

#include <cstdint>
#include <wherry/space/detail/queue.hpp>

#include "base/relaxed.hpp"

namespace wherry::detail {

/// One value for the host and one for the device.
template <class T>
struct BySide {
  T host{};
  T device{};

  T& operator[](Side side) { return side == Side::device ? device : host; }
  const T& operator[](Side side) const { return side == Side::device ? device : host; }
};

/// For its scope, the calling thread is in an automatic call.
struct OwnUse {
  static inline thread_local int depth = 0;

  OwnUse() { ++depth; }
  ~OwnUse() { --depth; }
  OwnUse(const OwnUse&) = delete;
  OwnUse& operator=(const OwnUse&) = delete;
};

/// Running totals.
struct Usage {
  Relaxed<std::int64_t> count;

  // Of the uses outside automatic calls.
  Relaxed<std::int64_t> visits;
  BySide<Relaxed<double>> read;  // bytes
  BySide<Relaxed<double>> written;

  void add(Side side, double bytes, bool reads, bool writes) {
    count += 1;
    if (OwnUse::depth > 0) return;
    visits += 1;
    if (reads) read[side] += bytes;
    if (writes) written[side] += bytes;
  }
};

/// What automatic calls have learned of the data. It belongs to placement, under its lock.
struct Leaning {
  Side side = Side::host;  // of the last automatic call
  int calls_here = 0;      // since the data came to that side

  /// The share of a move that lost time has paid for: 1 for one to the device, -1 for one back.
  double pull = 0;

  double earned = 2;  // by the stay on this side, in moves
  BySide<double> reluctance{1,
                            1};  // doubles with each stay there that did not repay its round trip

  Usage at_last_call;
  Usage visit;  // what others last did to it between two automatic calls
  int calls_since_visit = 0;
  int calls_between_visits = 0;
};

/// Counts the time that the calling thread spends on bringing tracked data up to date, which says
/// nothing of the kernel that it is for.
class Refreshing {
 public:
  Refreshing();
  ~Refreshing();
  Refreshing(const Refreshing&) = delete;
  Refreshing& operator=(const Refreshing&) = delete;

  static double seconds_so_far();

 private:
  double start_;
};

}  // namespace wherry::detail
