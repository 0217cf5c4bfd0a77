#include "binding/warnings.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "base/settings.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

struct Repeated {
  Warning first;
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

struct WarningLog {
  std::mutex mutex;
  std::map<std::string, Repeated> printed;
  std::map<std::string, Repeated> listed;
};

WarningLog& warning_log() {
  static auto* const log = new WarningLog;  // never destroyed: Kokkos may outlive statics
  return *log;
}

/// Returns how often it has been seen now.
std::int64_t add_to(std::map<std::string, Repeated>& all, const Warning& warning) {
  constexpr std::size_t most_keys = 4096;
  const bool has_room = all.size() < most_keys || all.count(warning.key) > 0;
  Repeated& entry =
      all.try_emplace(has_room ? warning.key : "all others", Repeated{warning}).first->second;
  entry.bytes += warning.bytes;
  return ++entry.count;
}

std::string list_of(Warning::Kind kind, const std::vector<Repeated>& sorted) {
  constexpr std::array headings{
      "Raw Views, which a device can use only if they are in its memory:",
      "Data that is copied, the most bytes first:",
      "Copies of Views that name no memory space, which a build for a GPU keeps there:"};
  const std::int64_t most_lines = kind == Warning::Kind::copy ? 6 : 3;
  std::string text;
  std::int64_t seen = 0;
  for (const Repeated& each : sorted) {
    if (each.first.kind != kind || ++seen > most_lines) continue;
    const std::string amount =
        kind == Warning::Kind::raw_view ? "" : byte_count(each.bytes) + " in ";
    text += "  " + amount + counted(each.count, "call") + ": " + each.first.facts + '\n';
  }
  if (seen > most_lines) text += "  and " + std::to_string(seen - most_lines) + " more\n";
  return seen == 0 ? text : headings.at(static_cast<int>(kind)) + ('\n' + text);
}

void print_list() {
  std::vector<Repeated> sorted;
  const std::lock_guard lock(warning_log().mutex);
  for (auto& entry : std::exchange(warning_log().listed, {}))
    sorted.push_back(std::move(entry.second));
  if (sorted.empty()) return;
  std::stable_sort(sorted.begin(), sorted.end(), [](const Repeated& a, const Repeated& b) {
    return std::pair(a.first.kind, -a.bytes) < std::pair(b.first.kind, -b.bytes);
  });
  std::string text =
      "wherry: warning: " + counted(static_cast<std::int64_t>(sorted.size()), "finding") +
      " of WHERRY_MISMATCH=warn. WHERRY_REPORT=1 lists every copy.\n";
  for (const auto kind :
       {Warning::Kind::raw_view, Warning::Kind::copy, Warning::Kind::copy_of_default_view})
    text += list_of(kind, sorted);
  text += "Any of these ends the first:" + cure_table(sorted.front().first.cures) + '\n';
  std::fputs(text.c_str(), stderr);
}

}  // namespace

void warn(const Warning& warning, Space space) {
  const std::lock_guard lock(warning_log().mutex);
  if (space == Space::emulated && environment_asks_for_warnings()) {
    [[maybe_unused]] static const int for_a_program_that_never_finalizes = std::atexit(print_list);
    at_kokkos_finalize(FinalizeStep::warnings, print_list);
    add_to(warning_log().listed, warning);
    return;
  }
  const std::int64_t count = add_to(warning_log().printed, warning);
  std::int64_t power = 1;
  while (power < count) power *= 10;
  if (power != count || (count > 1 && warning.kind == Warning::Kind::raw_view)) return;
  const std::string advice =
      count == 1
          ? warning.consequence + " Any of these ends this warning:" + cure_table(warning.cures)
          : "and has now been copied for " + std::to_string(count) + " launches.";
  std::fprintf(stderr, "wherry: warning: %s,\n%s\n", warning.facts.c_str(), advice.c_str());
}

}  // namespace wherry::detail
