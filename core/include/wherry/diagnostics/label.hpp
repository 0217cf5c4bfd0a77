#pragma once

#include <string>
#include <string_view>

namespace wherry::detail {

/// A workunit's name. Made implicitly from the caller's string, it also picks up the call site.
class Label {
 public:
  Label(std::string_view text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text_(text), file_(file), line_(line) {}
  Label(const std::string& text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text), file, line) {}
  Label(const char* text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text != nullptr ? text : ""), file, line) {}

  std::string text() const { return std::string(text_); }

  /// As in: workunit "sin" (main.cpp:14)
  std::string describe() const;

 private:
  std::string_view text_;
  const char* file_;
  int line_;
};

}  // namespace wherry::detail
