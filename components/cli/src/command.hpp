#pragma once

#include <functional>

namespace wherry::cli {

enum class Exit { success = 0, failure = 1, error = 2 };

/// A subcommand with its arguments, ready to run. It throws for bad input.
using Command = std::function<Exit()>;

/// Throws for bad usage. Asking for help or the version is a command too.
Command parse_arguments(int argc, const char* const* argv);

Exit run_info(bool as_json);

}  // namespace wherry::cli
