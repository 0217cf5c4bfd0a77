#pragma once

#include <iosfwd>

namespace wherry {

/// @addtogroup diagnostics
/// @{

/// Writes a report of the data that Wherry has copied, and why.
///
/// It covers the time since the program started, or since reset_transfers(). It lists bytes, copies
/// and time by data and by workunit, and suggests how to avoid copies that look needless.
/// `WHERRY_REPORT=1` prints the same report to stderr at `Kokkos::finalize`.
/// @param stream The stream to write to.
/// @par Example
/// @snippet core_test.cpp report
void report(std::ostream& stream);

/// Writes the same facts as report(), as one JSON object.
/// @param stream The stream to write to.
/// @par Example
/// @snippet core_test.cpp report_json
void report_json(std::ostream& stream);

/// @}

}  // namespace wherry
