#include <algorithm>
#include <csignal>
#include <cstdio>
#include <string_view>
#include <wherry/diagnostics/error.hpp>

#include "base/json.hpp"
#include "base/text.hpp"
#include "command.hpp"

namespace wherry::cli {
namespace {

Exit report_error(const std::string& message, bool as_json) {
  std::fprintf(stderr, "%s\n", message.c_str());
  if (as_json) {
    const auto json =
        detail::Json().flag("ok", false).text("status", "error").text("error", message);
    std::printf("%s\n", json.str().c_str());
  }
  return Exit::error;
}

Exit run_program(int argc, const char* const* argv) {
  // Not from the parser, whose own errors must be JSON too.
  const bool as_json =
      std::any_of(argv, argv + argc, [](std::string_view word) { return word == "--json"; });
  try {
    const Exit result = parse_arguments(argc, argv)();
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return result;
    return report_error("wherry: the standard output cannot be written.", false);
  } catch (const std::exception& error) {
    return report_error("wherry: " + detail::cause_of(error), as_json);
  }
}

}  // namespace
}  // namespace wherry::cli

int main(int argc, char** argv) {
  // A write beyond the limit on file sizes then fails as on a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(wherry::cli::run_program(argc, argv));
}
