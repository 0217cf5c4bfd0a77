#include "placement/stopwatch.hpp"

#include <utility>

#include "base/clock.hpp"
#include "device/runtime.hpp"
#include "tracking/usage.hpp"

namespace wherry::detail {

void Stopwatch::Destroy::operator()(Event event) const noexcept {
  if (kokkos_is_running()) backend(Side::device).destroy(event);
}

double Stopwatch::lap() {
  const double now = seconds_now() - TransferTimer::seconds_so_far();
  return now - std::exchange(last_lap_, now);
}

void Stopwatch::stamp(Stamp& stamp) {
  if (!queues_work(side_of(queue_.space)) || finish_ == Finish::on_return || !is_good_) return;
  Event event = nullptr;
  try {
    is_good_ = backend(Side::device).stamp(event, queue_);
  } catch (const Error&) {
    is_good_ = false;  // the launch itself reports a device that has failed
  }
  stamp.reset(event);
  lap();  // an untimed call does not pay for it
}

void Stopwatch::start(const Queue& queue) {
  queue_ = queue;
  lap();
}

void Stopwatch::kernel_begins() {
  sample_.before_kernel = lap();
  stamp(begin_);
}

void Stopwatch::kernel_is_queued() {
  in_kokkos_ = lap();
  stamp(end_);
}

void Stopwatch::stop() { sample_.on_host = sample_.before_kernel + in_kokkos_ + lap(); }

std::optional<Sample> Stopwatch::read() const {
  if (end_ == nullptr) return sample_;
  Backend& device = backend(Side::device);
  if (!device.has_passed(end_.get())) return std::nullopt;
  const double span = device.seconds_between(begin_.get(), end_.get());
  const bool has_waited = finish_ == Finish::maybe_on_return && 2 * in_kokkos_ > span;
  Sample sample = sample_;
  if (!has_waited) sample.span = span;
  return sample;
}

}  // namespace wherry::detail
