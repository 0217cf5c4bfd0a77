#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "solve/summary.hpp"
#include "tolerance.hpp"

namespace wherry::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// A dash stands for NaN.
std::string printed(const char* format, double value) {
  if (std::isnan(value)) return "-";
  char text[64];
  std::snprintf(text, sizeof text, format, value);
  return text;
}

std::string time_text(double seconds) {
  if (seconds >= 99.95) return printed("%.0f s", seconds);
  return seconds >= 0.9995 ? printed("%.3g s", seconds) : printed("%.3g ms", seconds * 1000);
}

std::string in_columns(const Rows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t c = 0; c + 1 < row.size(); ++c)
      text.append(row[c]).append(widths[c] + 2 - row[c].size(), ' ');
    text.append(row.back()) += '\n';
  }
  return text;
}

std::string method_text(const Attempt& attempt) {
  std::string text = sparse::method_name(attempt.method);
  if (attempt.iterations == 0) return text;
  const std::string iterations = detail::counted(attempt.iterations, "iteration");
  if (attempt.method == sparse::Method::klu || attempt.method == sparse::Method::cudss)
    return text + ", after " + iterations;
  if (attempt.preconditioner != sparse::Preconditioner::none)
    text += std::string(" with ") + sparse::preconditioner_name(attempt.preconditioner);
  return text + ", " + iterations;
}

std::string status_text(const SolveRequest& request, const Result& result) {
  if (result.first.solved == request.batch || result.first.solved == 0) return result.status;
  return result.status + " (" + std::to_string(result.first.solved) + " solved)";
}

std::string comparison_text(const SolveRequest& request, const Summary& summary) {
  Rows rows{{"space", "method", "first run", "warm", "vs KLU", "backward error", "status"}};
  for (const Result& result : summary.results) {
    const bool has_run = result.error.empty();
    rows.push_back({result.variant.name(), has_run ? method_text(result.first) : "-",
                    has_run ? time_text(result.first.seconds()) : "-",
                    time_text(result.warm_seconds), printed("%.2fx", summary.speedup(result)),
                    printed("%.1e", result.backward_error), status_text(request, result)});
  }
  return '\n' + in_columns(rows) +
         "\nEach run includes set-up and copies. Warm is the median of the runs after the first.\n";
}

std::string times_text(const SolveRequest& request, const Summary& summary) {
  std::string text =
      "read " + time_text(summary.read_seconds) + ", start " + time_text(summary.start_seconds);
  if (!request.compares) {
    const Attempt& attempt = summary.results.front().first;
    text += ", set-up " + time_text(attempt.setup_seconds) + ", solve " +
            time_text(attempt.solve_seconds);
  }
  return summary.is_written ? text + ", write " + time_text(summary.write_seconds) : text;
}

}  // namespace

std::string summary_text(const SolveRequest& request, const Summary& summary) {
  const std::string n = std::to_string(summary.size);
  Rows rows{{"matrix", detail::plain_text(request.matrix)},
            {"size", n + " x " + n + ", " + std::to_string(summary.entries) +
                         (summary.is_complex ? " complex" : " real") +
                         (summary.entries == 1 ? " entry" : " entries")},
            {"b", request.b.empty() ? "all ones"
                                    : detail::plain_text(request.b) + ", " +
                                          detail::counted(summary.right_hand_sides, "column")}};
  if (!summary.warning.empty()) rows.push_back({"warning", summary.warning});
  if (request.batch > 1) rows.push_back({"batch", detail::counted(request.batch, "system")});

  const Result& result = summary.decisive();
  if (!request.compares) {
    rows.push_back({"method", method_text(result.first)});
    rows.push_back({"space", result.variant.name()});
    rows.push_back({"backward error", printed("%.1e", result.backward_error)});
  }
  if (request.options.estimate_error)
    rows.push_back({"forward error", printed("%.0e", result.first.forward_error)});
  rows.push_back({"times", times_text(request, summary)});
  rows.push_back({"status", status_text(request, result)});
  if (summary.is_written) {
    rows.push_back({"x", detail::plain_text(request.output)});
  } else if (result.ok()) {
    rows.push_back({"x", "not kept; -o FILE writes it"});
  }
  return in_columns(rows) + (request.compares ? comparison_text(request, summary) : "");
}

std::string failure_text(const SolveRequest& request, const Result& result) {
  const std::string start = "wherry: " + (request.compares ? result.variant.name() + ": " : "");
  if (!result.error.empty()) return start + result.error.substr(result.error.find(' ') + 1);
  std::string place;
  if (const auto& fault = result.first.fault) {
    place = (fault->is_row ? " Look at row " : " Look at column ") +
            std::to_string(fault->index + 1) + ".";
  }
  switch (result.first.status) {
    case sparse::Status::singular: return start + "the matrix is singular." + place;
    case sparse::Status::ill_conditioned:
      return start +
             "the matrix is singular or so ill-conditioned that x may have no right digit." + place;
    case sparse::Status::not_converged:
      if (result.backward_error <= request.options.tolerance.value_or(detail::default_tolerance)) {
        return start +
               "x is within the tolerance, but iteration could not confirm its digits. "
               "Try --method direct, or --accept-any-solution for a singular matrix.";
      }
      return start + "did not converge in " +
             detail::counted(result.first.iterations, "iteration") +
             (result.first.iterations >= request.options.max_iterations
                  ? ". Try more --max-iterations, another --preconditioner, or --method direct."
                  : ", and was getting no closer. Try another --method or --preconditioner.");
    case sparse::Status::non_finite: return start + "the values overflow.";
    default: return start + "no x was found whose backward error is within the tolerance.";
  }
}

}  // namespace wherry::cli
