#include <cmath>
#include <ostream>
#include <wherry/diagnostics/report.hpp>

#include "base/json.hpp"
#include "report/summary.hpp"

namespace wherry::detail {
namespace {

Json with(Json json, const Tally& tally) {
  return json.count("copies", tally.copies)
      .count("bytes", tally.bytes)
      .seconds("seconds", tally.nanoseconds);
}

Json with(Json json, const Tallies& tallies) {
  for (int d = 0; d < direction_count; ++d)
    json.object(name_of(static_cast<Direction>(d)) + std::string("s"), with({}, tallies[d]));
  return json;
}

Json json_of_workunit(const Name& name) {
  return Json().text("label", name.label).text("site", name.site);
}

Json json_of_line(const std::pair<Line, Tally>& entry) {
  const Line& line = entry.first;
  Json json;
  json.text("data", line.data.label)
      .text("workunit", line.workunit.label)
      .text("site", line.workunit.site)
      .text("direction", name_of(line.direction));
  return with(json, entry.second).text("reason", line.reason);
}

Json json_of_prediction(const Prediction& each) {
  return Json()
      .text("space", space_name(each.space))
      .seconds("seconds", std::llround(each.seconds * 1e9))
      .seconds("copy_seconds", std::llround(each.copy_seconds * 1e9))
      .seconds("move_seconds", std::llround(each.move_seconds * 1e9))
      .flag("measured", each.is_measured);
}

Json json_of_placement(const Placed& placed) {
  Json calls;
  for (const auto& [space, count] : placed.calls) calls.count(space_name(space), count);
  return json_of_workunit(placed.workunit)
      .count("points", std::llround(placed.points))
      .object("calls", calls)
      .text("space", space_name(placed.explanation.space))
      .text("reason", placed.explanation.reason)
      .list("predictions", placed.explanation.predictions, json_of_prediction);
}

Json json_of_unfollowed(const Unfollowed& each) {
  return json_of_workunit(each.workunit)
      .text("space", space_name(each.space))
      .text("default", space_name(each.asked))
      .text("reason", each.reason);
}

Json json_of_graph(const Replays& each) {
  const auto of_call = [](const ReplayedCall& call) {
    return json_of_workunit(call.workunit).text("obstacle", call.obstacle);
  };
  return json_of_workunit(each.graph)
      .count("steps", each.steps)
      .count("device_steps", each.device_steps)
      .list("calls", each.calls, of_call);
}

Json json_of_advice(const Advice& advice) {
  std::vector<std::string> cures;
  cures.reserve(advice.cures.size());
  for (const Cure& cure : advice.cures) cures.push_back(cure.what + ": " + cure.how);
  return Json()
      .text("kind", advice.kind)
      .text(advice.is_about_workunit ? "workunit" : "data", advice.about.label)
      .text("finding", advice.about.shown + ' ' + advice.finding)
      .texts("cures", cures);
}

}  // namespace
}  // namespace wherry::detail

void wherry::report_json(std::ostream& stream) {
  using namespace detail;
  const Summary summary = summary_now();
  const auto of_data = [](const auto& each) {
    return with(Json().text("label", each.first.label), each.second);
  };
  const auto of_workunit = [](const auto& each) {
    return with(json_of_workunit(each.first), each.second);
  };
  Json json = with(Json().count("version", 1), summary.totals)
                  .list("data", summary.by_data, of_data)
                  .list("workunits", summary.by_workunit, of_workunit)
                  .list("reasons", summary.lines, json_of_line)
                  .list("placements", summary.placements, json_of_placement);
  if (!summary.unfollowed.empty()) json.list("unfollowed", summary.unfollowed, json_of_unfollowed);
  if (!summary.graphs.empty()) json.list("graphs", summary.graphs, json_of_graph);
  const std::string text = json.list("advice", summary.advice, json_of_advice).lines();
  stream.write(text.data(), static_cast<std::streamsize>(text.size()));
}
