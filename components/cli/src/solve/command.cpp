#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "matrix_market/format.hpp"
#include "matrix_market/output_file.hpp"
#include "runtime.hpp"
#include "solve/summary.hpp"

namespace wherry::cli {
namespace {

bool writes_to_stdout(const SolveRequest& request) {
  return detail::matrix_market::descriptor_behind(request.output) == STDOUT_FILENO;
}

/// Finds the usual mistakes before a long solve, not after it.
void check_output(const SolveRequest& request) {
  const std::string& path = request.output;
  if (writes_to_stdout(request)) {
    if (request.as_json) throw Error("--json and x cannot both go to the standard output.");
    return;
  }
  const auto require_writable = [&](const std::string& place) {
    if (::access(place.c_str(), W_OK) == 0) return;
    throw FileError(path, 0, "cannot be written: " + detail::matrix_market::system_cause());
  };
  struct stat output {};
  if (::stat(path.c_str(), &output) != 0)
    return require_writable(path.substr(0, path.rfind('/') + 1) + '.');
  if (S_ISDIR(output.st_mode)) throw FileError(path, 0, "this is a directory, not a file.");
  if (!S_ISREG(output.st_mode)) return;
  require_writable(path);
  for (const std::string& input : {request.matrix, request.b}) {
    struct stat other {};
    if (::stat(input.c_str(), &other) == 0 && other.st_dev == output.st_dev &&
        other.st_ino == output.st_ino)
      throw FileError(path, 0, "this is also an input, which x would replace.");
  }
}

/// Such files are about, and their meaning is plain, so they are not refused.
template <class T>
std::string warning_on_diagonal(const mm::Header& header, const mm::Coo<T>& a) {
  if (header.symmetry != mm::Symmetry::hermitian) return {};
  for (std::size_t e = 0; e < a.rows.size(); ++e) {
    if (a.rows[e] != a.columns[e] || std::imag(a.values[e]) == 0) continue;
    return "the banner says hermitian, but the diagonal is complex in row " +
           std::to_string(a.rows[e] + 1) + "; it is used as written";
  }
  return {};
}

template <class T>
Summary solve_as(const SolveRequest& request, const std::vector<SolveVariant>& variants,
                 Inputs& inputs, ProgressLine& progress) {
  Summary summary;
  Stopwatch watch;
  System<T> system = read_system<T>(request, inputs);
  summary.read_seconds = watch.lap();
  summary.size = system.size();
  summary.entries = system.entries();
  summary.right_hand_sides = system.b.column_count;
  summary.is_complex = inputs.is_complex();
  summary.warning = warning_on_diagonal(inputs.a.header(), system.a);
  if (request.batch > 1) {
    progress.begin("making the batch");
    add_copies(system, request.batch);
  }

  // Only now, so that bad input is reported at once, and without a GPU.
  progress.begin("starting Kokkos");
  watch.lap();
  const Runtime runtime;
  summary.start_seconds = watch.lap();

  mm::Dense<T> answer{system.size(), system.b.column_count};
  std::vector<T> x;
  bool has_x = false;
  for (const SolveVariant& variant : variants) {
    summary.results.push_back(run_variant(variant, request, system, x, progress));
    const Result& first = summary.results.front();
    // After an error, x may not even be allocated.
    if (summary.results.size() > 1 || request.output.empty() || !first.error.empty()) continue;
    answer.values.assign(x.begin(), x.begin() + system.size() * answer.column_count);
    has_x =
        first.ok() || std::all_of(answer.values.begin(), answer.values.end(),
                                  [](const T& value) { return std::isfinite(std::abs(value)); });
  }

  if (has_x && (summary.decisive().ok() || request.writes_unsolved)) {
    progress.begin("writing x");
    if (writes_to_stdout(request)) progress.end();
    watch.lap();
    mm::write(request.output, answer);
    summary.write_seconds = watch.lap();
    summary.is_written = true;
  }
  return summary;
}

Summary solve_files(const SolveRequest& request) {
  const std::vector<SolveVariant> variants = variants_for(request);
  if (!request.output.empty()) check_output(request);
  if (request.matrix == "/dev/stdin" && request.b == request.matrix)
    throw Error("A and b cannot both come from the standard input.");

  ProgressLine progress;
  progress.begin("reading");
  Inputs inputs(request);
  return inputs.is_complex() ? solve_as<Complex>(request, variants, inputs, progress)
                             : solve_as<double>(request, variants, inputs, progress);
}

}  // namespace

Exit run_solve(const SolveRequest& request) {
  const Summary summary = solve_files(request);
  const std::string text = (request.as_json ? summary_json : summary_text)(request, summary);
  std::fputs(text.c_str(), writes_to_stdout(request) ? stderr : stdout);
  if (summary.decisive().ok()) return Exit::success;

  std::fflush(stdout);
  Exit code = Exit::failure;
  for (const Result& result : summary.results) {
    if (!result.ok()) std::fprintf(stderr, "%s\n", failure_text(request, result).c_str());
    if (!result.error.empty()) code = Exit::error;
  }
  if (summary.is_written) {
    std::fprintf(stderr, "wherry: the x in %s may be wrong.\n",
                 detail::in_quotes(request.output).c_str());
  } else if (!request.output.empty()) {
    std::fprintf(stderr, "wherry: nothing was written to %s.\n",
                 detail::in_quotes(request.output).c_str());
  }
  return code;
}

}  // namespace wherry::cli
