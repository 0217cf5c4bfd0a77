#pragma once

#include <atomic>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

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
      const Address address{may ? reinterpret_cast<std::uintptr_t>(start) : 0};
      if (starts_[write] != address) starts_[write] = address;  // other threads may be reading it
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
