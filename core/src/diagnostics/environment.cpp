#include "diagnostics/environment.hpp"

#include <algorithm>
#include <cstdlib>
#include <wherry/diagnostics/error.hpp>

#include "diagnostics/text.hpp"

namespace wherry::detail {

std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices) {
  const char* setting = std::getenv(variable);
  if (setting == nullptr) return std::nullopt;

  std::string value = setting;
  constexpr const char* blanks = " \t\r\n";
  value.erase(0, value.find_first_not_of(blanks));
  value.erase(value.find_last_not_of(blanks) + 1);
  if (value.empty()) return std::nullopt;
  for (char& letter : value) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }

  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end()) {
    throw Error(std::string(variable) + " is " + in_quotes(setting) + ", but must be " +
                listed(choices, "or") + ".");
  }
  return static_cast<int>(found - choices.begin());
}

}  // namespace wherry::detail
