#pragma once

// Each reader ignores letter case and surrounding spaces, is empty for an unset or blank variable,
// and throws for a bad value, listing the good ones.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wherry::detail {

/// The index of the value in `choices`.
std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices);

/// A positive number of bytes, as in "4096", "500MB" or "1.5 GiB".
std::optional<std::int64_t> size_from_environment(const char* variable);

/// The path of a JSON file, as it is spelled. It is "" for the value 1, and there is none for 0.
std::optional<std::string> report_path_from_environment(const char* variable);

}  // namespace wherry::detail
