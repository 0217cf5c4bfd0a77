#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matrix_market/descriptor.hpp"

namespace wherry::detail::matrix_market {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool ends_word(char c) { return is_blank(c) || is_line_end(c); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Walks through a file or pipe by lines and words. The current line is always whole in memory and
/// has a line end, so loops over its characters need no other bound.
class Scanner {
 public:
  /// Refuses what is plainly not text, and skips a byte-order mark.
  explicit Scanner(const std::string& path);

  /// From the start of a line, moves to the first word of the next that is not blank.
  bool find_line() {
    while (at_ != end_ || refill()) {
      skip_blanks();
      if (!is_line_end(*at_)) return true;
      skip_line();
    }
    return false;
  }

  /// The same, but passes comments too.
  bool find_data() {
    while (find_line()) {
      if (*at_ != '%') return true;
      skip_line();
    }
    return false;
  }

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  /// Whether nothing but blanks and a comment is left of the line.
  bool is_line_done() {
    skip_blanks();
    return is_line_end(*at_) || *at_ == '%';
  }

  /// Moves to the start of the next line.
  void skip_line() {
    const char* at = at_;
    while (!is_line_end(*at)) ++at;
    at_ = at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
    ++line_;
  }

  /// Takes the line's next word, which is empty if there is none.
  std::string_view word();

  // For parsing in place.
  const char* position() const { return at_; }
  const char* end() const { return end_; }
  void move_to(const char* position) { at_ = position; }

  std::int64_t line() const { return line_; }
  const std::string& path() const { return path_; }

  /// Unknown for a pipe.
  std::optional<std::int64_t> bytes_left() const;

  /// Throws a `FileError` for the current line.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  bool refill();
  void read_more();
  void check_signature();

  std::string path_;
  Descriptor file_;
  std::optional<std::int64_t> file_size_;
  std::int64_t bytes_read_ = 0;
  bool is_exhausted_ = false;

  std::vector<char> buffer_;
  std::size_t filled_ = 0;
  const char* at_ = nullptr;
  const char* end_ = nullptr;  // of the last whole line
  std::int64_t line_ = 1;
};

/// A word of the file, quoted and cut to a length that suits a message.
std::string excerpt(std::string_view word);

}  // namespace wherry::detail::matrix_market
