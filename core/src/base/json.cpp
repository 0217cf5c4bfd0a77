#include "base/json.hpp"

#include "base/text.hpp"

namespace wherry::detail {

Json& Json::member(const std::string& key, const std::string& json) {
  members_.push_back({json_string(key) + ": " + json});
  return *this;
}

Json& Json::text(const std::string& key, const std::string& value) {
  return member(key, json_string(value));
}

Json& Json::seconds(const std::string& key, std::int64_t nanoseconds) {
  return member(key, decimal(nanoseconds, 9));
}

Json& Json::texts(const std::string& key, const std::vector<std::string>& values) {
  member(key, values.empty() ? "[]" : "[");
  for (const std::string& value : values) members_.back().items.push_back(json_string(value));
  return *this;
}

Json& Json::list(const std::string& key, const std::vector<Json>& values) {
  member(key, values.empty() ? "[]" : "[");
  for (const Json& value : values) members_.back().items.push_back(value.str());
  return *this;
}

std::string Json::str() const {
  std::vector<std::string> all;
  all.reserve(members_.size());
  for (const auto& [start, items] : members_)
    all.push_back(items.empty() ? start : start + joined(items, ", ") + ']');
  return '{' + joined(all, ", ") + '}';
}

std::string Json::lines() const {
  std::vector<std::string> all;
  all.reserve(members_.size());
  for (const auto& [start, items] : members_)
    all.push_back(items.empty() ? start : start + "\n    " + joined(items, ",\n    ") + "\n  ]");
  return "{\n  " + joined(all, ",\n  ") + "\n}\n";
}

}  // namespace wherry::detail
