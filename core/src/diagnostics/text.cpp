#include "diagnostics/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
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

std::string tuple_text(const std::int64_t* values, int count) {
  std::string text = "(";
  for (int i = 0; i < count; ++i) text += (i > 0 ? ", " : "") + std::to_string(values[i]);
  return text + ")";
}

std::string listed(const std::vector<std::string>& items, const char* conjunction) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : std::string(" ") + conjunction + " ";
    text += items[i];
  }
  return text;
}

std::string in_quotes(const std::string& text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      quoted += {'\\', 'x', digits[code / 16], digits[code % 16]};
    } else {
      quoted += letter;
    }
  }
  return quoted + "\"";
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

std::string Label::describe() const {
  const std::string path = file_;
  return "workunit " + in_quotes(text()) + " (" + path.substr(path.find_last_of('/') + 1) + ":" +
         std::to_string(line_) + ")";
}

}  // namespace wherry::detail
