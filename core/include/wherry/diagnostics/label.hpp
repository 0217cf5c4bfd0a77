#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace wherry {

/// A place in the caller's source.
struct CallSite {
  const char* file = nullptr;
  int line = 0;

  /// As a default argument, the place of the call.
  static CallSite here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }

  std::string_view file_name() const;

  /// As in "main.cpp:14", or nothing if it is not known.
  std::string text() const;
};

/// An extent that also picks up the call site, for functions whose last parameter is a pack.
struct FirstExtent {
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  FirstExtent(Integer given, CallSite at = CallSite::here())
      : extent(static_cast<std::int64_t>(given)), site(at) {}

  std::int64_t extent;
  CallSite site;
};

/// A workunit's name. Made implicitly from the caller's string, it also picks up the call site.
class Label {
 public:
  Label(std::string_view text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text_(text), site_{file, line} {}
  Label(const std::string& text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text), file, line) {}
  Label(const char* text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text != nullptr ? text : ""), file, line) {}

  /// Stands for a call that is no launch, such as `host_read`.
  static Label of_call(const char* function, CallSite site = {}) {
    Label label(function, site.file, site.line);
    label.is_workunit_ = false;
    return label;
  }

  std::string text() const { return std::string(text_); }
  std::string_view view() const { return text_; }
  const CallSite& site() const { return site_; }
  bool is_workunit() const { return is_workunit_; }

  /// As in: workunit "sin" (main.cpp:14), or: host_read (main.cpp:15)
  std::string describe() const;

 private:
  std::string_view text_;
  CallSite site_;
  bool is_workunit_ = true;
};

namespace detail {

/// The call that a message is about.
struct Workunit {
  const Label& label;
  const char* function;  // as in "parallel_for"
};

}  // namespace detail
}  // namespace wherry
