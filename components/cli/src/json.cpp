#include "json.hpp"

#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace wherry::cli {
namespace {

template <class Value, class ToJson>
std::string array_of(const std::vector<Value>& values, const ToJson& to_json) {
  std::string items;
  for (const Value& value : values) items += (items.empty() ? "" : ", ") + to_json(value);
  return '[' + items + ']';
}

}  // namespace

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

Json& Json::texts(const char* key, const std::vector<std::string>& values) {
  return member(key, array_of(values, detail::json_string));
}

Json& Json::list(const char* key, const std::vector<Json>& values) {
  return member(key, array_of(values, [](const Json& value) { return value.str(); }));
}

Json& Json::member(const char* key, const std::string& json) {
  members_ += (members_.empty() ? "" : ", ") + detail::json_string(key) + ": " + json;
  return *this;
}

}  // namespace wherry::cli
