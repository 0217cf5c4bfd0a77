#pragma once

#include <atomic>

namespace wherry::detail {

/// A statistic that threads share with no lock, at the cost of a plain variable. Of two changes at
/// the same moment one may be lost, so no result may depend on it.
template <class T>
class Relaxed {
 public:
  Relaxed(T value = {}) : value_(value) {}
  Relaxed(const Relaxed& other) : value_(other) {}
  Relaxed& operator=(const Relaxed& other) {
    if (this != &other) value_.store(other, std::memory_order_relaxed);
    return *this;
  }

  operator T() const { return value_.load(std::memory_order_relaxed); }
  T operator+=(T more) {
    const T sum = *this + more;
    value_.store(sum, std::memory_order_relaxed);
    return sum;
  }

 private:
  std::atomic<T> value_;
};

}  // namespace wherry::detail
