#pragma once

#include <optional>

namespace wherry {

/// @addtogroup diagnostics
/// @{

/// Says what a launch does when it cannot use borrowed data in place.
///
/// That is called a mismatch. Its cause is the data's memory space, layout or alignment. A
/// wherry::kokkos::View that leaves its own memory space is a mismatch too.
/// - `copy` copies the data silently. This is the default.
/// - `warn` copies it, and prints a warning the 1st, 10th, 100th time and so on.
/// - `error` throws MismatchError before any borrowed data moves.
///
/// A MismatchScope takes precedence over set_mismatch(), which takes precedence over the
/// environment variable `WHERRY_MISMATCH`.
enum class Mismatch { copy, warn, error };

/// Sets what happens on a mismatch, for the whole process.
/// @param choice The new setting. It overrides `WHERRY_MISMATCH`.
/// @par Example
/// @snippet core_test.cpp set_mismatch
void set_mismatch(Mismatch choice);

/// Sets what happens on a mismatch, for this thread and until the end of the scope.
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp MismatchScope
class MismatchScope {
 public:
  /// Puts `choice` into effect on this thread.
  explicit MismatchScope(Mismatch choice);
  /// Restores the previous setting.
  ~MismatchScope();
  /// @cond
  MismatchScope(const MismatchScope&) = delete;
  MismatchScope& operator=(const MismatchScope&) = delete;
  /// @endcond

 private:
  std::optional<Mismatch> outer_;
};

/// @}

namespace detail {
Mismatch current_mismatch();
}

}  // namespace wherry
