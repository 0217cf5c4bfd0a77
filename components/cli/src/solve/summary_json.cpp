#include "base/json.hpp"
#include "solve/summary.hpp"

namespace wherry::cli {
namespace {

using detail::Json;

Json json_of(const Result& result) {
  Json json;
  json.flag("ok", result.ok()).text("status", result.status);
  if (!result.error.empty()) json.text("error", result.error);
  if (const auto& fault = result.first.fault)
    json.count(fault->is_row ? "row_at_fault" : "column_at_fault", fault->index + 1);
  if (!std::isnan(result.first.forward_error))
    json.number("forward_error", result.first.forward_error);
  return json.text("space", space_name(result.variant.space))
      .text("method", sparse::method_name(result.first.method))
      .text("preconditioner", sparse::preconditioner_name(result.first.preconditioner))
      .count("iterations", result.first.iterations)
      .count("solved", result.first.solved)
      .number("backward_error", result.backward_error);
}

Json comparison_row(const Summary& summary, const Result& result) {
  return json_of(result)
      .flag("reference", result.variant.is_reference)
      .number("first_seconds", result.error.empty() ? result.first.seconds() : std::nan(""))
      .number("warm_seconds", result.warm_seconds)
      .count("warm_runs", result.warm_runs)
      .number("speedup", summary.speedup(result));
}

}  // namespace

std::string summary_json(const SolveRequest& request, const Summary& summary) {
  const Result& result = summary.decisive();
  Json json = json_of(result);
  json.text("matrix", request.matrix)
      .count("size", summary.size)
      .count("entries", summary.entries)
      .flag("complex", summary.is_complex)
      .count("right_hand_sides", summary.right_hand_sides)
      .count("batch", request.batch)
      .object("seconds", Json()
                             .number("read", summary.read_seconds)
                             .number("start", summary.start_seconds)
                             .number("setup", result.first.setup_seconds)
                             .number("solve", result.first.solve_seconds)
                             .number("write", summary.write_seconds));
  if (!summary.warning.empty()) json.text("warning", summary.warning);
  if (summary.is_written) json.text("output", request.output);
  const auto row = [&](const Result& each) { return comparison_row(summary, each); };
  if (request.compares) json.list("comparison", summary.results, row);
  return json.str() + '\n';
}

}  // namespace wherry::cli
