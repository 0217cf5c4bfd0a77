#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace wherry {

/// @addtogroup parameters
/// @{

/// A file and a line in your source code, which Wherry shows in messages and reports.
///
/// A function's `site` parameter defaults to the place of the call, so leave it out.
/// @see get(), for an example.
struct CallSite {
  const char* file = nullptr;  ///< The file's name, or null if it is not known.
  int line = 0;                ///< The line number.

  /// Returns the place of the call, when it is used as a default argument.
  static CallSite here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }

  /// @cond
  std::string_view file_name() const;

  /// As in "main.cpp:14", or nothing if it is not known.
  std::string text() const;
  /// @endcond
};

/// The first extent after a pointer. You pass an integer, and it converts.
///
/// It also records the call site, since a function that ends in a parameter pack cannot take that
/// as a default argument.
/// @see get()
struct FirstExtent {
  /// Converts from any integer type.
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  FirstExtent(Integer given, CallSite at = CallSite::here())
      : extent(static_cast<std::int64_t>(given)), site(at) {}

  /// @cond
  std::int64_t extent;
  CallSite site;
  /// @endcond
};

/// The name of a launch or a map. You pass a string, and it converts.
///
/// It also records the call site. It refers to the string and does not copy it.
/// @see parallel_for(), for an example.
class Label {
 public:
  /// @{

  /// Converts from a string. Leave out `file` and `line`, which default to the call site.
  Label(std::string_view text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text_(text), site_{file, line} {}
  Label(const std::string& text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text), file, line) {}
  Label(const char* text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : Label(std::string_view(text != nullptr ? text : ""), file, line) {}
  /// @}

  /// @cond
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
  /// @endcond

 private:
  std::string_view text_;
  CallSite site_;
  bool is_workunit_ = true;
};

/// @}

namespace detail {

/// The call that a message is about.
struct Workunit {
  const Label& label;
  const char* function;  // as in "parallel_for"
};

}  // namespace detail
}  // namespace wherry
