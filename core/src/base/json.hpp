#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace wherry::detail {

/// A JSON object.
class Json {
 public:
  Json& text(const std::string& key, const std::string& value);
  Json& flag(const std::string& key, bool value) { return member(key, value ? "true" : "false"); }
  Json& count(const std::string& key, std::int64_t n) { return member(key, std::to_string(n)); }

  /// NaN and Inf, which JSON lacks, become null. A template, so that the core builds with a
  /// standard library that has no `to_chars` for it.
  template <class Real>
  Json& number(const std::string& key, Real value) {
    if (!std::isfinite(value)) return member(key, "null");
    char digits[32];
    return member(key, std::string(digits, std::to_chars(digits, std::end(digits), value).ptr));
  }

  /// With nine decimals.
  Json& seconds(const std::string& key, std::int64_t nanoseconds);

  Json& object(const std::string& key, const Json& value) { return member(key, value.str()); }
  Json& texts(const std::string& key, const std::vector<std::string>& values);
  Json& list(const std::string& key, const std::vector<Json>& values);

  template <class Items, class Convert>
  Json& list(const std::string& key, const Items& items, const Convert& convert) {
    std::vector<Json> values(items.size());
    std::transform(items.begin(), items.end(), values.begin(), convert);
    return list(key, values);
  }

  /// On one line.
  std::string str() const;

  /// With a line for each member, and for each item of a member that is an array.
  std::string lines() const;

 private:
  Json& member(const std::string& key, const std::string& json);

  struct Member {
    std::string start;  // up to the "[" of an array
    std::vector<std::string> items{};
  };
  std::vector<Member> members_;
};

}  // namespace wherry::detail
