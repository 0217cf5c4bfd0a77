// The only file that includes CLI11. Each subcommand has one function here.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <wherry/config.hpp>

#include "base/text.hpp"
#include "command.hpp"
#include "solve/request.hpp"

namespace wherry::cli {
namespace {

#ifdef WHERRY_HAS_SPARSE

[[noreturn]] void reject(const std::string& option, const std::string& value,
                         const std::string& wanted) {
  throw Error(option + " is " + detail::in_quotes(value) + ", but must be " + wanted + ".");
}

/// Takes the name of any enumerator up to `last`, in either case and with - for _.
template <class Enum, class Target>
void add_choice(CLI::App& app, const std::string& option, const std::string& help, Target& target,
                const char* (*name_of)(Enum), Enum last) {
  std::vector<std::string> names;
  for (int k = 0; k <= static_cast<int>(last); ++k) names.emplace_back(name_of(Enum(k)));
  const std::string choices = detail::listed(names, "or");
  const auto choose = [=, &target](const std::string& given) {
    std::string name = detail::lower_case(given);
    std::replace(name.begin(), name.end(), '-', '_');
    const auto found = std::find(names.begin(), names.end(), name == "auto" ? "automatic" : name);
    if (found == names.end()) reject(option, given, choices);
    target = static_cast<Enum>(found - names.begin());
  };
  app.add_option_function<std::string>(option, choose, help + ": " + choices)->type_name("NAME");
}

/// Not CLI11's own numbers, which take 010 for 8.
template <class Number, class Target>
void add_positive(CLI::App& app, const std::string& option, const std::string& help,
                  Target& target) {
  constexpr bool is_whole = std::is_integral_v<Number>;
  const auto parse = [=, &target](const std::string& given) {
    Number value = 0;
    const char* const end = given.data() + given.size();
    if (std::from_chars(given.data(), end, value).ptr != end || !std::isfinite(value) || value <= 0)
      reject(option, given, is_whole ? "a positive whole number" : "a positive number");
    target = value;
  };
  app.add_option_function<std::string>(option, parse, help)->type_name(is_whole ? "N" : "X");
}

/// An unset shell variable must not pass for a file that was left out.
CLI::Option* add_file(CLI::App& app, const std::string& option, const std::string& help,
                      std::string& target, const char* meaning_of_dash) {
  const auto take = [=, &target](const std::string& given) {
    if (given.empty()) reject(option, given, "the name of a file");
    target = given == "-" ? meaning_of_dash : given;
  };
  return app.add_option_function<std::string>(option, take, help)->type_name("FILE");
}

std::string by_default(std::int64_t value) { return " (default: " + std::to_string(value) + ")"; }

void add_solve(CLI::App& program, Command& command) {
  const auto request = std::make_shared<SolveRequest>();
  sparse::Options& options = request->options;
  CLI::App& app = *program.add_subcommand("solve", "Solve A x = b from Matrix Market files");
  app.footer(
      "A FILE of - is the standard input or output. Exits with 0 when solved, 1 when\n"
      "singular, ill-conditioned or not converged, and 2 for bad usage or input.");

  add_file(app, "A", "The square matrix", request->matrix, "/dev/stdin")->required();
  add_file(app, "b", "Right-hand sides, one a column (default: all ones)", request->b,
           "/dev/stdin");
  add_file(app, "-o,--output", "Write x here, if it is solved", request->output, "/dev/stdout");
  app.add_flag("--write-unsolved", request->writes_unsolved, "Write x even if it is in doubt")
      ->needs("--output");
  add_choice(app, "--space", "Where to solve", request->space, space_name, Space::automatic);
  add_choice(app, "--method", "How to solve", options.method, sparse::method_name,
             sparse::Method::cudss);
  add_choice(app, "--preconditioner", "For iteration", options.preconditioner,
             sparse::preconditioner_name, sparse::Preconditioner::ilu);
  add_positive<double>(app, "--tolerance", "The largest backward error (default: 1e-12)",
                       options.tolerance);
  add_positive<std::int64_t>(app, "--max-iterations",
                             "For each right-hand side" + by_default(options.max_iterations),
                             options.max_iterations);
  app.add_flag("--accept-any-solution", options.accept_any_solution,
               "For iteration on a singular matrix");
  app.add_flag("--estimate-error", options.estimate_error, "Estimate the relative error of x");
  app.add_flag("--compare", request->compares, "Time every space and KLU");
  add_positive<std::int64_t>(app, "--batch", "Compare on N perturbed copies of A", request->batch);
  app.add_flag("--json", request->as_json, "Print one JSON object instead of text")
      ->disable_flag_override();
  add_positive<std::int64_t>(
      app, "--max-entries",
      "Entries that a file may claim" + by_default(request->limits.max_entries),
      request->limits.max_entries);
  add_positive<std::int64_t>(
      app, "--max-empty",
      "Empty rows that a file may claim" + by_default(request->limits.max_empty),
      request->limits.max_empty);

  app.callback([&app, &command, request] {
    if (request->options.tolerance.value_or(0) >= 1)
      reject("--tolerance", app.get_option("--tolerance")->results().back(), "less than 1");
    if (app.count("--batch") > 0) request->compares = true;
    command = [request] { return run_solve(*request); };
  });
}

#else

void add_solve(CLI::App& program, Command& /*command*/) {
  CLI::App& app = *program.add_subcommand("solve", "Not in this build");
  app.prefix_command()->callback(
      [] { throw Error("solve needs wherry::sparse. Build Wherry with -DWHERRY_SPARSE=ON."); });
}

#endif

void add_info(CLI::App& program, Command& command) {
  CLI::App& app = *program.add_subcommand("info", "Show the build and measure this machine");
  app.footer("Exits with 0, or with 1 if this build cannot run here.");
  app.add_flag("--json", "Print one JSON object instead of text")->disable_flag_override();
  app.callback([&app, &command] {
    command = [as_json = app.count("--json") > 0] { return run_info(as_json); };
  });
}

Command printing(const std::string& text) {
  return [text] {
    std::fputs(text.c_str(), stdout);
    return Exit::success;
  };
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App program("Wherry: Kokkos workunits and sparse solvers on any space", "wherry");
  program.set_version_flag(
      "--version", std::string("wherry " WHERRY_VERSION " (") + detail::config::backend + ")");
  program.require_subcommand(0, 1);
  Command command;
  add_info(program, command);
  add_solve(program, command);

  try {
    program.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return printing(program.help());
  } catch (const CLI::CallForVersion&) {
    return printing(program.version() + '\n');
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    throw Error(detail::plain_text(error.what()) + "\nFor the usage, run: wherry " +
                (chosen.empty() ? "" : chosen[0]->get_name() + ' ') + "--help");
  }
  if (!command) throw Error("a subcommand is needed.\n\n" + program.help());
  return command;
}

}  // namespace wherry::cli
