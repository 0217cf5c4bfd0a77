#include "base/environment.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <wherry/diagnostics/error.hpp>

#include "base/text.hpp"

namespace wherry::detail {
namespace {

std::string trimmed(std::string text) {
  constexpr const char* blanks = " \t\r\n";
  text.erase(0, text.find_first_not_of(blanks));
  return text.erase(text.find_last_not_of(blanks) + 1);
}

std::string value_of(const char* variable) {
  const char* setting = std::getenv(variable);
  return trimmed(setting != nullptr ? setting : "");
}

[[noreturn]] void refuse(const char* variable, const std::string& good_values) {
  throw Error(std::string(variable) + " is " + in_quotes(value_of(variable)) + ", but must be " +
              good_values + ".");
}

/// 0 for anything but a unit.
long double bytes_in(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string("kmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (prefix == std::string::npos || !(rest.empty() || rest == "b" || rest == "ib")) return 0;
  return std::pow(rest == "b" ? 1000.0L : 1024.0L, prefix + 1);
}

}  // namespace

std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices) {
  const std::string value = lower_case(value_of(variable));
  if (value.empty()) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end()) refuse(variable, listed(choices, "or"));
  return static_cast<int>(found - choices.begin());
}

std::optional<std::int64_t> size_from_environment(const char* variable) {
  const std::string value = lower_case(value_of(variable));
  if (value.empty()) return std::nullopt;

  // By hand, since strtod follows the locale and takes signs, exponents and hexadecimals.
  const std::string number = value.substr(0, value.find_first_not_of("0123456789."));
  long double digits = 0;
  long double divisor = 1;
  int points = 0;
  for (const char digit : number) {
    if (digit == '.') {
      ++points;
    } else {
      digits = 10 * digits + (digit - '0');
      if (points > 0) divisor *= 10;
    }
  }
  const long double unit = bytes_in(trimmed(value.substr(number.size())));
  const long double bytes = digits * unit / divisor;
  const bool is_size = points <= (unit > 1 ? 1 : 0) && bytes >= 1 && bytes < 0x1p62;
  if (!is_size) {
    refuse(variable,
           "a positive size, such as 8GiB or 1.5 GB, in bytes or in kB, MB, GB, TB, KiB, MiB, GiB "
           "or TiB");
  }
  return static_cast<std::int64_t>(bytes);
}

std::optional<std::string> report_path_from_environment(const char* variable) {
  std::string value = value_of(variable);
  if (value.empty() || value == "0") return std::nullopt;
  if (value == "1") return "";
  const std::size_t dot = value.rfind('.');
  if (dot == std::string::npos || lower_case(value.substr(dot)) != ".json") {
    refuse(variable, "0, 1 or a path that ends in .json");
  }
  return value;
}

}  // namespace wherry::detail
