#pragma once

#include <wherry/space/space.hpp>

#include "base/text.hpp"

namespace wherry::detail {

struct Warning {
  /// The worst first.
  enum class Kind { raw_view, copy, copy_of_default_view };

  Kind kind;
  std::string key;          // the same for each repeat
  std::string facts;        // one line
  std::string consequence;  // ends the sentence, and introduces the cures
  std::vector<Cure> cures;
  std::int64_t bytes;
};

/// Prints it the 1st, 10th, 100th time and so on. The warnings that `WHERRY_MISMATCH` asks of
/// `emulated` are a survey of the whole program, so they come as one list at its end.
void warn(const Warning& warning, Space space);

}  // namespace wherry::detail
