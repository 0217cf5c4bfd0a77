#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wherry::detail {

/// The index in `choices` of the variable's value, whatever its letter case and surrounding
/// spaces. Empty if the variable is unset or blank; any other value is an error.
std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices);

}  // namespace wherry::detail
