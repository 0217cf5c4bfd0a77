#include "placement/unfollowed.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "base/call_site_cache.hpp"
#include "base/text.hpp"

namespace wherry::detail {
namespace {

struct UnfollowedLog {
  std::mutex mutex;
  std::map<std::tuple<std::string, Space, Space>, Unfollowed> entries;
  std::atomic<int> generation{1};
};

UnfollowedLog& unfollowed_log() {
  static auto* const log = new UnfollowedLog;  // never destroyed: Kokkos may outlive statics
  return *log;
}

struct NotedIn {
  int generation = 0;
};

}  // namespace

void note_unfollowed(const Label& label, Space space, const char* reason) {
  const Space asked = default_space();
  if (asked == space || asked == Space::automatic || !default_space_was_chosen()) return;
  UnfollowedLog& log = unfollowed_log();
  const std::uint64_t key =
      static_cast<std::uint64_t>(asked) << 8 | static_cast<std::uint64_t>(space);
  const int generation = log.generation;
  if (std::exchange(CallSiteCache<NotedIn>::at(label, key).generation, generation) == generation)
    return;
  const std::lock_guard lock(log.mutex);
  constexpr std::size_t most_entries = 4096;
  if (log.entries.size() == most_entries) return;
  const std::string site = label.site().text();
  log.entries.try_emplace({without_numbers(label.view()) + site, asked, space},
                          Unfollowed{{label.text(), label.describe(), site}, asked, space, reason});
}

std::vector<Unfollowed> unfollowed_now() {
  const std::lock_guard lock(unfollowed_log().mutex);
  std::vector<Unfollowed> all;
  for (const auto& entry : unfollowed_log().entries) all.push_back(entry.second);
  return all;
}

void clear_unfollowed() {
  const std::lock_guard lock(unfollowed_log().mutex);
  unfollowed_log().entries.clear();
  ++unfollowed_log().generation;
}

}  // namespace wherry::detail
