#pragma once

namespace wherry::detail {

/// Reads `WHERRY_REPORT`, and throws now if its file could not be written later.
void prepare_final_report();

/// Writes the report, if one was asked for.
void write_final_report();

}  // namespace wherry::detail
