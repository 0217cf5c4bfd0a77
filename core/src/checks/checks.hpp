#pragma once

#include <mutex>

#include "checks/access_checker.hpp"
#include "transfer/buffer.hpp"

namespace wherry::detail {

/// The checks of one launch: all of them on `emulated`, and bounds alone in a checking build.
class Checks {
 public:
  /// Starts them on the bound slots. Null if there is nothing to check.
  static std::unique_ptr<Checks> for_launch(const Label& label, const Queue& queue,
                                            const Slot* begin, const Slot* end, bool may_not_write);

  Checks(const Label& label, const Queue& queue);
  ~Checks();
  Checks(const Checks&) = delete;
  Checks& operator=(const Checks&) = delete;

  /// Someone other than the kernel may write this memory.
  void expect_write(const Region& region);

  /// Throws an `AccessError` for the first breach, if the kernel `succeeded` otherwise.
  void conclude(bool succeeded);

  /// The checks of the launch that has this label, or null.
  static Checks* of(const Label* kernel);

  /// For a thread that cannot throw. Returns zeros that it may use as an element.
  void* report_later(const std::string& complaint, std::int64_t element_size,
                     std::size_t alignment);
  bool has_complaint() {
    const std::lock_guard lock(mutex_);
    return complaint_.has_value();
  }

 private:
  struct Bounded {
    const Slot* slot;
    std::int64_t offset;  // of its Fault
  };

  void start_checkers(const Slot* begin, const Slot* end, bool may_not_write);
  void start_bounds(const Slot* begin, const Slot* end);
  std::optional<std::string> first_complaint();
  Region faults_at(std::byte* data, Memory memory) const;
  static AccessChecker& checker_in(const SourceRef& source) {
    return static_cast<AccessChecker&>(*source);
  }

  const Label& label_;
  Queue queue_;
  std::vector<SourceRef> checkers_;

  std::vector<Bounded> bounded_;
  std::optional<ScopedBuffer> faults_;
  std::vector<std::byte> faults_on_host_;

  std::mutex mutex_;
  std::optional<std::string> complaint_;
  std::list<std::vector<std::byte>> sinks_;
};

/// Throws an `AccessError`. Where it cannot or may not, the launch's checks throw it later, and it
/// returns a spare element.
void* complain_of_access(const std::string& complaint, const Demand& demand, bool may_throw);

}  // namespace wherry::detail
