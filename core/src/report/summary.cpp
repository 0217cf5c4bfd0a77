#include "report/summary.hpp"

#include <algorithm>
#include <wherry/diagnostics/transfers.hpp>

namespace wherry::detail {
namespace {

/// Twice can be set-up and use. A third time is a loop.
constexpr std::int64_t least_repeats = 3;

template <class Key, class Value, class Bytes>
std::vector<std::pair<Key, Value>> largest_first(const std::map<Key, Value>& entries, Bytes bytes) {
  std::vector<std::pair<Key, Value>> sorted(entries.begin(), entries.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](const auto& a, const auto& b) { return bytes(a.second) > bytes(b.second); });
  return sorted;
}

/// The workunit for which the data most often moved in that direction.
std::string main_user(const Ledger& ledger, const Name& data, Direction direction) {
  std::map<std::string, std::int64_t> copies;
  for (const auto& [line, tally] : ledger.lines) {
    if (line.data.shown == data.shown && line.direction == direction) {
      copies[line.workunit.shown] += tally.copies;
    }
  }
  const auto most =
      std::max_element(copies.begin(), copies.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return most != copies.end() ? most->first : "other workunits";
}

void advise(const Ledger& ledger, const Name& data, const RepeatCounts& repeat_counts,
            std::vector<Advice>& advice) {
  const auto mostly_for = [&](Direction direction) { return main_user(ledger, data, direction); };
  const std::vector<Cure> track{{"track it where it is", "wherry::Resident keep(data);"},
                                {"let Wherry own it", "wherry::Array<T*> a(\"a\", data);"}};
  if (repeat_counts.turns >= least_repeats) {
    advice.push_back(
        {"ping-pong",
         data,
         "changed sides " + counted(repeat_counts.turns + 1, "time") + ": up for " +
             mostly_for(Direction::upload) + ", down for " + mostly_for(Direction::download) + ".",
         {{"run both on one space", "launch the host's part on the device too"},
          {"move only what changes", "wherry::host_write(wherry::subview(a, ...))"},
          {"if the host only reads", "wherry::host_read(a) leaves the device's copy current"}}});
  }
  if (repeat_counts.borrowed_uploads >= least_repeats) {
    advice.push_back({"repeated uploads", data,
                      "is borrowed, so it was uploaded " +
                          counted(repeat_counts.borrowed_uploads, "time") + ", mostly for " +
                          mostly_for(Direction::upload) + ".",
                      track});
  }
  if (repeat_counts.borrowed_downloads >= least_repeats) {
    advice.push_back({"repeated downloads", data,
                      "is borrowed, so it was downloaded " +
                          counted(repeat_counts.borrowed_downloads, "time") + ", mostly for " +
                          mostly_for(Direction::download) + ".",
                      track});
  }
  if (repeat_counts.conversions >= least_repeats) {
    advice.push_back(
        {"repeated conversions",
         data,
         "was rearranged " + counted(repeat_counts.conversions, "time") + ", mostly for " +
             mostly_for(Direction::conversion) + ".",
         {{"keep it as it is used", "wherry::Array<T**, Layout> a(\"a\", data);"},
          {"take it as it lies", "state its own layout, or LayoutStride, in the accessor"}}});
  }
  if (repeat_counts.evictions >= least_repeats) {
    advice.push_back({"repeated evictions",
                      data,
                      "had to come back " + counted(repeat_counts.evictions, "time") +
                          " after it made room for other data.",
                      {{"allow more memory", "raise WHERRY_DEVICE_MEMORY, if it is set"},
                       {"use fewer arrays at once", "finish with one before the next"}}});
  }
}

}  // namespace

Tally sum_of(const Tallies& tallies) {
  Tally sum;
  for (const Tally& tally : tallies) sum += tally;
  return sum;
}

const char* name_of(Direction direction) {
  return std::array{"upload", "download", "conversion"}.at(static_cast<int>(direction));
}

Summary summary_now() {
  const Ledger ledger = ledger_now();
  Summary summary;
  std::map<Name, Tallies> by_data;
  std::map<Name, Tallies> by_workunit;
  for (const auto& [line, tally] : ledger.lines) {
    for (Tallies* tallies : {&summary.totals, &by_data[line.data], &by_workunit[line.workunit]}) {
      (*tallies)[static_cast<int>(line.direction)] += tally;
    }
  }
  const auto all_bytes = [](const Tallies& tallies) { return sum_of(tallies).bytes; };
  summary.by_data = largest_first(by_data, all_bytes);
  summary.by_workunit = largest_first(by_workunit, all_bytes);
  summary.lines = largest_first(ledger.lines, [](const Tally& tally) { return tally.bytes; });
  for (const auto& [data, tallies] : summary.by_data) {
    if (const auto repeat_counts = ledger.repeat_counts.find(data);
        repeat_counts != ledger.repeat_counts.end()) {
      advise(ledger, data, repeat_counts->second, summary.advice);
    }
  }
  summary.unfollowed = unfollowed_now();
  summary.graphs = replays_now();
  summary.placements = placements_now();
  for (const Placed& placed : summary.placements) {
    if (!placed.better) continue;
    summary.advice.push_back(
        {"poor fit",
         placed.workunit,
         placed.poor_fit,
         {{"let Wherry choose", "wherry::Space::automatic, or WHERRY_SPACE=automatic"},
          {"name the other space", std::string("wherry::Space::") + space_name(*placed.better)}},
         true});
  }
  return summary;
}

}  // namespace wherry::detail

void wherry::reset_transfers() {
  detail::reset_replays();
  detail::reset_placement_counts();
  detail::clear_unfollowed();
  detail::clear_ledger();
}
