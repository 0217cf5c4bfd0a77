#pragma once

// What placement needs to know of tracked data, and what it notes there.

#include <cstdint>
#include <wherry/space/detail/queue.hpp>

#include "base/clock.hpp"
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
struct AutomaticCallScope {
  static inline thread_local int depth = 0;

  AutomaticCallScope() { ++depth; }
  ~AutomaticCallScope() { --depth; }
  AutomaticCallScope(const AutomaticCallScope&) = delete;
  AutomaticCallScope& operator=(const AutomaticCallScope&) = delete;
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
    if (AutomaticCallScope::depth > 0) return;
    visits += 1;
    if (reads) read[side] += bytes;
    if (writes) written[side] += bytes;
  }
};

/// What automatic calls have learned of the data. It belongs to placement, under its lock.
struct MigrationState {
  Side side = Side::host;  // of the last automatic call
  int calls_here = 0;      // since the data came to that side

  /// The share of a move that lost time has paid for: 1 for one to the device, -1 for one back.
  double paid_share = 0;

  double saved = 2;  // by the stay on this side, in moves
  /// Doubles with each stay there that did not repay its round trip.
  BySide<double> threshold_factor{1, 1};

  Usage at_last_call;
  Usage visit;  // what others last did to it between two automatic calls
  int calls_since_visit = 0;
  int calls_between_visits = 0;
};

/// Counts the time that the calling thread spends on bringing tracked data up to date, which says
/// nothing of the kernel that it is for.
class TransferTimer {
 public:
  // As an offset, so that one scope inside another counts once.
  TransferTimer() : start_(seconds_now() - total_) {}
  ~TransferTimer() { total_ = seconds_now() - start_; }
  TransferTimer(const TransferTimer&) = delete;
  TransferTimer& operator=(const TransferTimer&) = delete;

  static double seconds_so_far() { return total_; }

 private:
  static inline thread_local double total_ = 0;
  double start_;
};

}  // namespace wherry::detail
