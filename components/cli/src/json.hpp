#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wherry::cli {

/// A JSON object, on one line.
class Json {
 public:
  Json& text(const char* key, const std::string& value);
  Json& flag(const char* key, bool value);
  Json& count(const char* key, std::int64_t value);

  /// NaN and Inf, which JSON lacks, become null.
  Json& number(const char* key, double value);

  Json& object(const char* key, const Json& value);
  Json& texts(const char* key, const std::vector<std::string>& values);
  Json& list(const char* key, const std::vector<Json>& values);

  std::string str() const { return '{' + members_ + '}'; }

 private:
  Json& member(const char* key, const std::string& json);

  std::string members_;
};

}  // namespace wherry::cli
