#pragma once

// Each reader ignores letter case and surrounding spaces, is empty for an unset or blank variable,
// and throws for a bad value, listing the good ones.

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wherry::detail {

/// The index of the value in `choices`.
std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices);

/// The path of a JSON file, as it is spelled. It is "" for the value 1, and there is none for 0.
std::optional<std::string> report_path_from_environment(const char* variable);

/// A setting of the whole process: the last value that was set, or else the environment's.
class Setting {
 public:
  void set(std::int64_t value) {
    value_ = value;
    was_set_ = true;
  }
  bool was_set() const { return was_set_; }

  template <class FromEnvironment>
  std::int64_t get(const FromEnvironment& from_environment) {
    if (std::int64_t none = unset; value_ == none)
      value_.compare_exchange_strong(none, from_environment());
    return value_;
  }

 private:
  static constexpr std::int64_t unset = -1;
  std::atomic<std::int64_t> value_{unset};
  std::atomic<bool> was_set_{false};
};

bool mismatch_has_a_scope();

/// Whether `Mismatch::warn` holds on this thread, and only because of `WHERRY_MISMATCH`.
bool environment_asks_for_warnings();

/// In bytes, or 0 for none.
inline Setting device_memory_setting;
std::int64_t device_memory_limit();

}  // namespace wherry::detail
