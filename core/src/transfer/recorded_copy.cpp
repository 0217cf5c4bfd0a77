#include "transfer/recorded_copy.hpp"

#include <chrono>

#include "base/text.hpp"
#include "device/profiler.hpp"

namespace wherry::detail {
namespace {

Direction direction_of(Memory to, Memory from) {
  if (to == from || (reaches(Side::host, to) && reaches(Side::host, from))) {
    return Direction::conversion;
  }
  return reaches(Side::host, to) ? Direction::download : Direction::upload;
}

}  // namespace

void recorded_copy(const Region& to, const Region& from, const Queue& queue,
                   const Purpose& purpose) {
  if (to.size() == 0) return;
  const Direction direction = direction_of(to.memory, from.memory);
  // The kernel's time is not the copy's, and must not keep the ring from other threads.
  if (direction == Direction::download) wait_before_copy(to.memory, from.memory, queue);
  const auto start = std::chrono::steady_clock::now();
  {
    const ProfiledCopy profiled(purpose.subject.name, to.memory, to.data, from.memory, from.data,
                                to.bytes());
    copy(to, from, queue);
  }
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
  record_copy(purpose, direction, !reaches(Side::host, to.memory), {1, to.bytes(), time.count()});
}

std::string shown_name(const Subject& subject) {
  return subject.is_labelled ? in_quotes(subject.name) : subject.name;
}

}  // namespace wherry::detail
