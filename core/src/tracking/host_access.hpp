#pragma once

#include <atomic>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// Other threads may be reading it, with plain loads that a compiler can take out of a loop.
inline void set_host_start(Address& start, const std::byte* value) {
  Address address{reinterpret_cast<std::uintptr_t>(value)};
  if (start != address) __atomic_store(&start, &address, __ATOMIC_RELEASE);
}

/// Keeps a View's `Source::host_starts` true to its storage, whose lock guards this.
class HostAccess {
 public:
  /// The Views in host memory that host code cannot write without asking.
  static inline std::atomic<int> views_away{0};

  void attach(Address* starts, bool is_in_host_memory) {
    starts_ = starts;
    is_counted_ = is_in_host_memory;
    count(true);
  }

  void detach() {
    count(false);
    starts_ = nullptr;
  }

  bool is_attached() const { return starts_ != nullptr; }

  bool is_in_host_memory() const { return is_counted_; }

  void set(const std::byte* start, bool reads, bool writes) {
    for (const int write : {0, 1}) {
      const bool may = write == 1 ? writes : reads;
      set_host_start(starts_[write], may ? start : nullptr);
    }
    count(!writes);
  }

 private:
  void count(bool is_away) {
    is_away &= is_counted_;
    if (is_away != std::exchange(is_away_, is_away)) views_away += is_away ? 1 : -1;
  }

  Address* starts_ = nullptr;
  bool is_counted_ = false;
  bool is_away_ = false;
};

}  // namespace wherry::detail
