#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>

namespace wherry::detail {

std::string byte_count(std::int64_t bytes) {
  if (bytes < 1000) return std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
  constexpr std::array units{" kB", " MB", " GB", " TB", " PB", " EB"};
  std::size_t unit = 0;
  double amount = static_cast<double>(bytes) / 1000;
  for (; amount >= 999.95; ++unit) amount /= 1000;
  const long tenths = std::lround(amount * 10);
  const std::string fraction = tenths % 10 == 0 ? "" : '.' + std::to_string(tenths % 10);
  return std::to_string(tenths / 10) + fraction + units.at(unit);
}

std::string duration_text(double seconds) {
  constexpr std::array units{" ns", " µs", " ms", " s"};
  std::size_t unit = 0;
  double amount = seconds * 1e9;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1000;
  if (unit == 0 || amount >= 99.95) return std::to_string(std::llround(amount)) + units.at(unit);
  const int places = amount >= 9.995 ? 1 : 2;
  return decimal(std::llround(amount * (places == 1 ? 10 : 100)), places) + units.at(unit);
}

std::string tuple_text(const std::int64_t* values, int count) {
  std::string text = "(";
  for (int i = 0; i < count; ++i) text += (i > 0 ? ", " : "") + std::to_string(values[i]);
  return text + ")";
}

std::string joined(const std::vector<std::string>& items, const char* separator) {
  std::string text;
  for (const std::string& item : items) text += (&item == items.data() ? "" : separator) + item;
  return text;
}

std::string listed(const std::vector<std::string>& items, const char* conjunction) {
  if (items.size() < 2) return joined(items, "");
  return joined({items.begin(), items.end() - 1}, ", ") + ' ' + conjunction + ' ' + items.back();
}

std::string counted(std::int64_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string decimal(std::int64_t units, int places) {
  std::string digits = std::to_string(units);
  const auto fraction = static_cast<std::size_t>(places);
  if (digits.size() <= fraction) digits.insert(0, fraction + 1 - digits.size(), '0');
  return digits.insert(digits.size() - fraction, 1, '.');
}

std::string cure_table(const std::vector<Cure>& cures) {
  std::size_t width = 0;
  for (const Cure& cure : cures) width = std::max(width, cure.what.size());
  std::string text;
  for (const Cure& cure : cures) {
    text += "\n  " + cure.what + std::string(width + 4 - cure.what.size(), ' ') + cure.how;
  }
  return text;
}

std::string without_numbers(std::string_view label) {
  std::string rest;
  bool is_in_number = false;
  for (const char letter : label) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!(std::exchange(is_in_number, is_digit) && is_digit)) rest += is_digit ? '#' : letter;
  }
  return rest;
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

std::string cause_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "not enough memory.";
  const bool is_own = dynamic_cast<const Error*>(&error) != nullptr;
  return error.what() + (is_own ? std::string_view("wherry: ").size() : 0);
}

}  // namespace wherry::detail

namespace wherry {

std::string_view CallSite::file_name() const {
  const std::string_view path = file != nullptr ? file : "";
  return path.substr(path.find_last_of('/') + 1);
}

std::string CallSite::text() const {
  return file != nullptr ? detail::plain_text(file_name()) + ':' + std::to_string(line) : "";
}

std::string Label::describe() const {
  const std::string name = is_workunit_ ? "workunit " + detail::in_quotes(text_) : text();
  return site_.file != nullptr ? name + " (" + site_.text() + ")" : name;
}

}  // namespace wherry
