#include "json.hpp"

#include <charconv>
#include <cmath>

#include "diagnostics/text.hpp"

namespace wherry::cli {

Json& Json::text(const char* key, const std::string& value) {
  return member(key, detail::json_string(value));
}

Json& Json::flag(const char* key, bool value) { return member(key, value ? "true" : "false"); }

Json& Json::count(const char* key, std::int64_t value) {
  return member(key, std::to_string(value));
}

Json& Json::number(const char* key, double value) {
  if (!std::isfinite(value)) return member(key, "null");
  char digits[32];
  return member(key, {digits, std::to_chars(digits, std::end(digits), value).ptr});
}

Json& Json::object(const char* key, const Json& value) { return member(key, value.str()); }

Json& Json::list(const char* key, const std::vector<Json>& values) {
  std::string items;
  for (const Json& value : values) items += (items.empty() ? "" : ", ") + value.str();
  return member(key, '[' + items + ']');
}

Json& Json::member(const char* key, const std::string& json) {
  members_ += (members_.empty() ? "" : ", ") + detail::json_string(key) + ": " + json;
  return *this;
}

}  // namespace wherry::cli
