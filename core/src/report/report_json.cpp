#include <cmath>
#include <ostream>
#include <wherry/diagnostics/report.hpp>

#include "report/summary.hpp"

namespace wherry::detail {
namespace {

std::string field(const char* key, const std::string& text) {
  return json_string(key) + ": " + json_string(text);
}

std::string fields(const Tally& tally) {
  return "\"copies\": " + std::to_string(tally.copies) +
         ", \"bytes\": " + std::to_string(tally.bytes) +
         ", \"seconds\": " + decimal(tally.nanoseconds, 9);
}

std::string fields(const Tallies& tallies) {
  std::string text;
  for (int d = 0; d < direction_count; ++d) {
    text += std::string(d > 0 ? ", \"" : "\"") + name_of(static_cast<Direction>(d)) + "s\": {" +
            fields(tallies[d]) + '}';
  }
  return text;
}

template <class Item, class Fields>
std::string objects(const char* key, const std::vector<Item>& items, const Fields& fields_of) {
  std::string text = ",\n  " + json_string(key) + ": [";
  for (const Item& item : items) {
    text += (&item == items.data() ? "\n    {" : ",\n    {") + fields_of(item) + '}';
  }
  return text + (items.empty() ? "]" : "\n  ]");
}

std::string data_fields(const std::pair<Name, Tallies>& data) {
  return field("label", data.first.label) + ", " + fields(data.second);
}

std::string workunit_fields(const std::pair<Name, Tallies>& workunit) {
  return field("label", workunit.first.label) + ", " + field("site", workunit.first.site) + ", " +
         fields(workunit.second);
}

std::string line_fields(const std::pair<Line, Tally>& entry) {
  const Line& line = entry.first;
  return field("data", line.data.label) + ", " + field("workunit", line.workunit.label) + ", " +
         field("site", line.workunit.site) + ", " + field("direction", name_of(line.direction)) +
         ", " + fields(entry.second) + ", " + field("reason", line.reason);
}

std::string seconds_field(const char* key, double seconds) {
  return json_string(key) + ": " + decimal(std::llround(seconds * 1e9), 9);
}

std::string placed_fields(const Placed& placed) {
  std::string calls;
  for (const auto& [space, count] : placed.calls)
    calls +=
        (calls.empty() ? "" : ", ") + json_string(space_name(space)) + ": " + std::to_string(count);
  std::string predictions;
  for (const Prediction& each : placed.explanation.predictions) {
    predictions += (predictions.empty() ? "{" : ", {") + field("space", space_name(each.space)) +
                   ", " + seconds_field("seconds", each.seconds) + ", " +
                   seconds_field("copy_seconds", each.copy_seconds) + ", " +
                   seconds_field("move_seconds", each.move_seconds) +
                   ", \"measured\": " + (each.is_measured ? "true}" : "false}");
  }
  return field("label", placed.workunit.label) + ", " + field("site", placed.workunit.site) +
         ", \"points\": " + std::to_string(std::llround(placed.points)) + ", \"calls\": {" + calls +
         "}, " + field("space", space_name(placed.explanation.space)) + ", " +
         field("reason", placed.explanation.reason) + ", \"predictions\": [" + predictions + ']';
}

std::string advice_fields(const Advice& advice) {
  std::string cures;
  for (const Cure& cure : advice.cures) {
    cures += (cures.empty() ? "" : ", ") + json_string(cure.what + ": " + cure.how);
  }
  return field("kind", advice.kind) + ", " +
         field(advice.is_about_workunit ? "workunit" : "data", advice.about.label) + ", " +
         field("finding", advice.about.shown + ' ' + advice.finding) + ", \"cures\": [" + cures +
         ']';
}

}  // namespace
}  // namespace wherry::detail

void wherry::report_json(std::ostream& stream) {
  using namespace detail;
  const Summary summary = summary_now();
  const std::string text = "{\n  \"version\": 1,\n  " + fields(summary.totals) +
                           objects("data", summary.by_data, data_fields) +
                           objects("workunits", summary.by_workunit, workunit_fields) +
                           objects("reasons", summary.lines, line_fields) +
                           objects("placements", summary.placements, placed_fields) +
                           objects("advice", summary.advice, advice_fields) + "\n}\n";
  stream.write(text.data(), static_cast<std::streamsize>(text.size()));
}
