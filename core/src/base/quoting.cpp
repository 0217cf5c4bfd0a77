// Labels are the user's bytes. Whatever they hold, the output stays plain text or valid JSON.

#include <string_view>

#include "base/text.hpp"

namespace wherry::detail {
namespace {

struct Character {
  std::string_view bytes;
  char32_t code;
  bool is_valid;
};

/// The first UTF-8 character, or the first byte if that begins none.
Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const Character stray{text.substr(0, 1), lead, lead < 0x80};
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return stray;
  char32_t code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return stray;
    code = code << 6 | (next & 0x3f);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  if (code < least || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return stray;
  return {text.substr(0, length), code, true};
}

/// Whether a terminal would act on it: control codes, line breaks and changes of direction.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape(const char* prefix, char32_t code, int digits) {
  std::string text = prefix;
  for (int d = digits - 1; d >= 0; --d) text += "0123456789abcdef"[code >> (4 * d) & 0xf];
  return text;
}

template <class Spell>
std::string spelled(std::string_view text, const Spell& spell) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    result += spell(character);
    text.remove_prefix(character.bytes.size());
  }
  return result;
}

}  // namespace

std::string plain_text(std::string_view text) {
  return spelled(text, [](const Character& each) {
    if (each.is_valid && !is_control(each.code)) return std::string(each.bytes);
    return each.bytes.size() == 1 ? escape("\\x", each.code, 2) : escape("\\u", each.code, 4);
  });
}

std::string in_quotes(std::string_view text) { return '"' + plain_text(text) + '"'; }

std::string json_string(std::string_view text) {
  const auto spell = [](const Character& each) {
    if (!each.is_valid) return escape("\\u", 0xfffd, 4);
    if (is_control(each.code)) return escape("\\u", each.code, 4);
    return (each.code == '"' || each.code == '\\' ? "\\" : "") + std::string(each.bytes);
  };
  return '"' + spelled(text, spell) + '"';
}

}  // namespace wherry::detail
