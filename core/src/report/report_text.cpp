#include <algorithm>
#include <cmath>
#include <ostream>
#include <wherry/diagnostics/report.hpp>

#include "device/backend.hpp"
#include "placement/review.hpp"
#include "report/summary.hpp"

namespace wherry::detail {
namespace {

using Row = std::vector<std::string>;

std::string duration(std::int64_t nanoseconds) {
  if (nanoseconds < 1'000'000'000) return decimal(nanoseconds / 1000, 3) + " ms";
  return decimal(nanoseconds / 1'000'000, 3) + " s";
}

/// Numbers first, set right, so that a long or wide label at the end disturbs nothing.
std::string table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < widths.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t c = 0; c < widths.size(); ++c) {
      text += std::string(2 + widths[c] - row[c].size(), ' ') + row[c];
    }
    text += "  " + row.back() + '\n';
  }
  return text;
}

std::string tally_table(const char* heading, const std::vector<std::pair<Name, Tallies>>& entries,
                        int directions) {
  std::vector<Row> rows(1);
  for (int d = 0; d < directions; ++d) {
    rows[0].insert(rows[0].end(), {name_of(static_cast<Direction>(d)) + std::string("s"), "bytes"});
  }
  rows[0].insert(rows[0].end(), {"time", heading});
  for (const auto& [name, tallies] : entries) {
    Row& row = rows.emplace_back();
    for (int d = 0; d < directions; ++d) {
      const Tally& tally = tallies[d];
      row.insert(row.end(),
                 {std::to_string(tally.copies), tally.copies > 0 ? byte_count(tally.bytes) : "-"});
    }
    row.insert(row.end(), {duration(sum_of(tallies).nanoseconds), name.shown});
  }
  return '\n' + table(rows);
}

std::string amount(Direction direction, const Tally& tally) {
  const std::string copies = counted(tally.copies, name_of(direction));
  return tally.copies > 0 ? copies + " (" + byte_count(tally.bytes) + ")" : copies;
}

std::string reasons(const Summary& summary) {
  std::string text = "\nWhy:\n";
  for (const auto& [data, tallies] : summary.by_data) {
    text += "  " + data.shown + '\n';
    for (const auto& [line, tally] : summary.lines) {
      if (line.data.shown != data.shown) continue;
      text += "    " + amount(line.direction, tally) + " for " + line.workunit.shown + ": " +
              line.reason + '\n';
    }
  }
  return text;
}

std::string placements(const Summary& summary) {
  std::string text = summary.placements.empty() ? "" : "\nWhere:\n";
  for (const Placed& placed : summary.placements) {
    std::vector<std::string> calls;
    calls.reserve(placed.calls.size());
    for (const auto& [space, count] : placed.calls)
      calls.push_back(counted(count, "call") + " on " + space_name(space));
    const Explanation& latest = placed.explanation;
    text += "  " + placed.workunit.shown + ", " + counted(std::llround(placed.points), "point") +
            ": " + listed(calls, "and") + "\n    last on " + space_name(latest.space) + ": " +
            latest.reason + '\n' + prediction_lines(latest.predictions, 6);
  }
  return text;
}

std::string unfollowed(const Summary& summary) {
  std::string text = summary.unfollowed.empty() ? "" : "\nNot on the default space:\n";
  for (const Unfollowed& each : summary.unfollowed) {
    text += "  " + each.workunit.shown + " ran on " + space_name(each.space) + ", not " +
            space_name(each.asked) + ": " + each.reason + '\n';
  }
  return text;
}

std::string graphs(const Summary& summary) {
  std::string text = summary.graphs.empty() ? "" : "\nGraphs:\n";
  for (const Replays& each : summary.graphs) {
    text += "  " + each.graph.shown + ": " + counted(each.steps, "step");
    if (each.device_steps > 0)
      text += ", " + std::to_string(each.device_steps) + " replayed by " + device_names.toolkit;
    text += '\n';
    for (const ReplayedCall& call : each.calls) {
      text += "    " + call.workunit.shown +
              (call.obstacle.empty() ? "" : " runs by itself: " + call.obstacle) + '\n';
    }
  }
  return text;
}

std::string copies(const Summary& summary) {
  if (summary.lines.empty()) return "wherry: no data has moved\n";
  const bool converts = summary.totals[static_cast<int>(Direction::conversion)].copies > 0;
  const int directions = converts ? direction_count : direction_count - 1;
  std::vector<std::string> amounts(directions);
  for (int d = 0; d < directions; ++d) {
    amounts[d] = amount(static_cast<Direction>(d), summary.totals[d]);
  }
  return "wherry: " + listed(amounts, "and") + " in " +
         duration(sum_of(summary.totals).nanoseconds) + '\n' +
         tally_table("data", summary.by_data, directions) +
         tally_table("for", summary.by_workunit, directions) + reasons(summary);
}

std::string report_text(const Summary& summary) {
  std::string text = copies(summary) + placements(summary) + unfollowed(summary) + graphs(summary);
  for (const Advice& advice : summary.advice) {
    text += '\n' + std::string(advice.kind) + ": " + advice.about.shown + ' ' + advice.finding +
            "\nAny of these helps:" + cure_table(advice.cures) + '\n';
  }
  return text;
}

}  // namespace
}  // namespace wherry::detail

void wherry::report(std::ostream& stream) {
  const std::string text = detail::report_text(detail::summary_now());
  stream.write(text.data(), static_cast<std::streamsize>(text.size()));
}
