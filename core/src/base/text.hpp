#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace wherry::detail {

/// As in "80 MB".
std::string byte_count(std::int64_t bytes);

/// As in "12.3 µs", to three digits.
std::string duration_text(double seconds);

/// As in "(4, 3)".
std::string tuple_text(const std::int64_t* values, int count);

std::string joined(const std::vector<std::string>& items, const char* separator);

/// As in "a, b and c", given the conjunction "and".
std::string listed(const std::vector<std::string>& items, const char* conjunction);

/// As in "1 upload" and "2 uploads".
std::string counted(std::int64_t count, const char* noun);

/// `units` of 10^-places, as in "0.025", in any locale.
std::string decimal(std::int64_t units, int places);

/// Escapes control characters and bytes that are not UTF-8.
std::string plain_text(std::string_view text);
std::string in_quotes(std::string_view text);
std::string json_string(std::string_view text);

struct Cure {
  std::string what;
  std::string how;
};

/// One indented line for each cure, in two columns.
std::string cure_table(const std::vector<Cure>& cures);

/// As in "step #" for "step 12".
std::string without_numbers(std::string_view label);

/// Of ASCII letters, in any locale.
std::string lower_case(std::string text);

/// The message, without the "wherry: " that Wherry's own begin with.
std::string cause_of(const std::exception& error);

}  // namespace wherry::detail
