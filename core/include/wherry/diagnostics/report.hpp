#pragma once

#include <iosfwd>

namespace wherry {

/// Writes what has moved since the start or `reset_transfers`: bytes, copies and time by data and
/// by workunit, the reason for each copy, and the cure for copies that look needless.
void report(std::ostream& stream);

/// The same as one JSON object.
void report_json(std::ostream& stream);

}  // namespace wherry
