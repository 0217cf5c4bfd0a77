#pragma once

#include <iosfwd>
#include <string>
#include <vector>
#include <wherry/space/space.hpp>

namespace wherry {

/// What a call is expected to cost on one space.
struct Prediction {
  Space space;
  double seconds;       // of each call until it is done, with the copies that each call needs
  double copy_seconds;  // the part of that which is copies
  double move_seconds;  // once, to bring tracked data to that side
  bool is_measured;     // on this workunit, and not worked out from the machine's constants
};

/// Where a call runs, and why.
struct Explanation {
  std::string workunit;  // as messages name it
  Space space;
  std::string reason;
  std::vector<Prediction> predictions;  // for the spaces that could run it, if there is a choice
};

/// A line for the choice, and one for each space.
std::ostream& operator<<(std::ostream& stream, const Explanation& explanation);

/// Of the latest launch, map or solve with this label. Throws if there has been none.
Explanation explain(const std::string& label);

}  // namespace wherry
