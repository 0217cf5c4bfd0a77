#pragma once

#include <iosfwd>
#include <string>
#include <vector>
#include <wherry/space/space.hpp>

namespace wherry {

/// @addtogroup placement
/// @{

/// The time that a call is expected to take on one space.
/// @see Explanation
struct Prediction {
  /// The space that this prediction is for.
  Space space;
  /// The time until one call is done, including the copies that every call needs.
  double seconds;
  /// The part of `seconds` that is spent on copies.
  double copy_seconds;
  /// The time to move the tracked data to this space, which is paid only once.
  double move_seconds;
  /// True if this workunit was timed on this space, and false if the time is an estimate.
  bool is_measured;
};

/// Says where a call runs, and why.
/// @see explain(), for examples.
struct Explanation {
  /// The call's label and call site, as messages show them.
  std::string workunit;
  /// The space that runs the call.
  Space space;
  /// Why that space was chosen, in words.
  std::string reason;
  /// One prediction for each space that could run the call. It is empty if there was no choice.
  std::vector<Prediction> predictions;
};

/// Prints one line for the chosen space, and one line for each prediction.
/// @param stream The stream to write to.
/// @param explanation The explanation to print.
/// @return `stream`.
/// @par Example
/// @snippet core_test.cpp explain
std::ostream& operator<<(std::ostream& stream, const Explanation& explanation);

/// Returns where the latest call with this label ran, and why.
///
/// Wherry remembers launches, maps, with_views() calls and solves that use accessors and run on a
/// `Space` other than `emulated`. A solver's labels are `"wherry::sparse::factor_solve"` and so on.
/// @param label The label that the call was given.
/// @throws Error if Wherry remembers no call with this label.
/// @par Example
/// @snippet core_test.cpp explain
Explanation explain(const std::string& label);

/// @}

}  // namespace wherry
