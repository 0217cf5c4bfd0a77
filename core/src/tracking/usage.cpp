#include "tracking/usage.hpp"

#include "base/clock.hpp"

namespace wherry::detail {
namespace {

thread_local double seconds_refreshing = 0;
thread_local int own_uses = 0;

}  // namespace

void Usage::add(Side side, double bytes, bool reads, bool writes) {
  count += 1;
  if (own_uses > 0) return;
  visits += 1;
  if (reads) read[side] += bytes;
  if (writes) written[side] += bytes;
}

OwnUse::OwnUse() { ++own_uses; }
OwnUse::~OwnUse() { --own_uses; }

// As an offset, so that one scope inside another counts once.
Refreshing::Refreshing() : start_(seconds_now() - seconds_refreshing) {}
Refreshing::~Refreshing() { seconds_refreshing = seconds_now() - start_; }

double Refreshing::seconds_so_far() { return seconds_refreshing; }

}  // namespace wherry::detail
