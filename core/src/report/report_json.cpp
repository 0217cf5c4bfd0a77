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

Json json_of(const std::pair<Line, Tally>& entry) {
  const Line& line = entry.first;
  Json json;
  json.text("data", line.data.label)
      .text("workunit", line.workunit.label)
      .text("site", line.workunit.site)
      .text("direction", name_of(line.direction));
  return with(json, entry.second).text("reason", line.reason);
}

Json json_of(const Placed& placed) {
  Json calls;
  for (const auto& [space, count] : placed.calls) calls.count(space_name(space), count);
  std::vector<Json> predictions;
  for (const Prediction& each : placed.explanation.predictions) {
    predictions.emplace_back()
        .text("space", space_name(each.space))
        .seconds("seconds", std::llround(each.seconds * 1e9))
        .seconds("copy_seconds", std::llround(each.copy_seconds * 1e9))
        .seconds("move_seconds", std::llround(each.move_seconds * 1e9))
        .flag("measured", each.is_measured);
  }
  return json_of_workunit(placed.workunit)
      .count("points", std::llround(placed.points))
      .object("calls", calls)
      .text("space", space_name(placed.explanation.space))
      .text("reason", placed.explanation.reason)
      .list("predictions", predictions);
}

Json json_of(const Advice& advice) {
  std::vector<std::string> cures;
  cures.reserve(advice.cures.size());
  for (const Cure& cure : advice.cures) cures.push_back(cure.what + ": " + cure.how);
  return Json()
      .text("kind", advice.kind)
      .text(advice.is_about_workunit ? "workunit" : "data", advice.about.label)
      .text("finding", advice.about.shown + ' ' + advice.finding)
      .texts("cures", cures);
}

template <class Item>
std::vector<Json> json_of(const std::vector<Item>& items) {
  std::vector<Json> all;
  all.reserve(items.size());
  for (const Item& item : items) all.push_back(json_of(item));
  return all;
}

}  // namespace
}  // namespace wherry::detail

void wherry::report_json(std::ostream& stream) {
  using namespace detail;
  const Summary summary = summary_now();
  std::vector<Json> data;
  std::vector<Json> workunits;
  data.reserve(summary.by_data.size());
  workunits.reserve(summary.by_workunit.size());
  for (const auto& [name, tallies] : summary.by_data)
    data.push_back(with(Json().text("label", name.label), tallies));
  for (const auto& [name, tallies] : summary.by_workunit)
    workunits.push_back(with(json_of_workunit(name), tallies));
  const std::string text = with(Json().count("version", 1), summary.totals)
                               .list("data", data)
                               .list("workunits", workunits)
                               .list("reasons", json_of(summary.lines))
                               .list("placements", json_of(summary.placements))
                               .list("advice", json_of(summary.advice))
                               .lines();
  stream.write(text.data(), static_cast<std::streamsize>(text.size()));
}
