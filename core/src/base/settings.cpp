#include "base/settings.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <utility>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>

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
double bytes_in(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string("kmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (prefix == std::string::npos || !(rest.empty() || rest == "b" || rest == "ib")) return 0;
  return std::pow(rest == "b" ? 1000.0 : 1024.0, prefix + 1);
}

/// A positive number of bytes, as in "4096", "500MB" or "1.5 GiB", or 0 if it is not set.
std::int64_t size_from_environment(const char* variable) {
  const std::string value = lower_case(value_of(variable));
  if (value.empty()) return 0;
  const std::string digits = value.substr(0, value.find_first_not_of("0123456789."));
  std::istringstream text(digits);
  text.imbue(std::locale::classic());
  double number = 0;
  const double unit = (text >> number).eof() ? bytes_in(trimmed(value.substr(digits.size()))) : 0;
  const double bytes = number * unit;
  if (bytes >= 1 && bytes < 0x1p62 && (unit > 1 || digits.find('.') == std::string::npos))
    return std::llround(bytes);
  refuse(variable,
         "a positive size, such as 8GiB or 1.5 GB, in bytes or in kB, MB, GB, TB, KiB, MiB, GiB or "
         "TiB");
}

Setting mismatch_setting;
thread_local std::optional<Mismatch> mismatch_in_scope;

}  // namespace

std::optional<int> choice_from_environment(const char* variable,
                                           const std::vector<std::string>& choices) {
  const std::string value = lower_case(value_of(variable));
  if (value.empty()) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end()) refuse(variable, listed(choices, "or"));
  return static_cast<int>(found - choices.begin());
}

std::int64_t device_memory_limit() {
  return device_memory_setting.get([] { return size_from_environment("WHERRY_DEVICE_MEMORY"); });
}

Mismatch current_mismatch() {
  if (mismatch_in_scope) return *mismatch_in_scope;
  return static_cast<Mismatch>(mismatch_setting.get([] {
    return choice_from_environment("WHERRY_MISMATCH", {"copy", "warn", "error"}).value_or(0);
  }));
}

bool mismatch_has_a_scope() { return mismatch_in_scope.has_value(); }

bool environment_asks_for_warnings() {
  return !mismatch_in_scope && !mismatch_setting.was_set() && current_mismatch() == Mismatch::warn;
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

void wherry::set_mismatch(Mismatch choice) {
  detail::mismatch_setting.set(static_cast<int>(choice));
}

wherry::MismatchScope::MismatchScope(Mismatch choice)
    : outer_(std::exchange(detail::mismatch_in_scope, choice)) {}

wherry::MismatchScope::~MismatchScope() { detail::mismatch_in_scope = outer_; }
