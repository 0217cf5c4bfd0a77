#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wherry::detail {

/// As in "80 MB".
std::string byte_count(std::int64_t bytes);

/// As in "(4, 3)".
std::string tuple_text(const std::int64_t* values, int count);

/// As in "a, b and c", given the conjunction "and".
std::string listed(const std::vector<std::string>& items, const char* conjunction);

/// The text in double quotes, with control characters escaped so that it stays plain text.
std::string in_quotes(const std::string& text);

struct Cure {
  std::string what;
  std::string how;
};

/// One indented line for each cure, in two columns.
std::string cure_table(const std::vector<Cure>& cures);

}  // namespace wherry::detail
