#pragma once

#include <optional>

namespace wherry {

/// What a launch does about borrowed data that it cannot use in place.
enum class Mismatch { copy, warn, error };

/// Sets the choice for the whole process, over `WHERRY_MISMATCH`.
void set_mismatch(Mismatch choice);

/// Overrides the choice on this thread while it lives.
class MismatchScope {
 public:
  explicit MismatchScope(Mismatch choice);
  ~MismatchScope();
  MismatchScope(const MismatchScope&) = delete;
  MismatchScope& operator=(const MismatchScope&) = delete;

 private:
  std::optional<Mismatch> outer_;
};

namespace detail {
Mismatch current_mismatch();
}

}  // namespace wherry
