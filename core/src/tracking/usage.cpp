#include "tracking/usage.hpp"

#include "base/clock.hpp"

namespace wherry::detail {
namespace {

thread_local double seconds_refreshing = 0;

}  // namespace

// As an offset, so that one scope inside another counts once.
Refreshing::Refreshing() : start_(seconds_now() - seconds_refreshing) {}
Refreshing::~Refreshing() { seconds_refreshing = seconds_now() - start_; }

double Refreshing::seconds_so_far() { return seconds_refreshing; }

}  // namespace wherry::detail
