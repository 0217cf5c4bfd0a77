#include "launch/graph/replays.hpp"

#include <map>
#include <mutex>

#include "base/text.hpp"

namespace wherry::detail {
namespace {

struct ReplayLog {
  std::mutex mutex;
  std::map<std::string, Replays> entries;
};

ReplayLog& replay_log() {
  static auto* const log = new ReplayLog;  // never destroyed: Kokkos may outlive statics
  return *log;
}

}  // namespace

ReplayEntry::ReplayEntry(const Label& graph) {
  const std::string site = graph.site().text();
  Replays added{{graph.text(), "graph " + in_quotes(graph.text()) + " (" + site + ")", site}};
  const std::lock_guard lock(replay_log().mutex);
  entry_ = &replay_log()
                .entries.try_emplace(without_numbers(graph.view()) + site, std::move(added))
                .first->second;
}

void ReplayEntry::add_steps(std::int64_t steps, std::int64_t device_steps) const {
  const std::lock_guard lock(replay_log().mutex);
  entry_->steps += steps;
  entry_->device_steps += device_steps;
}

void ReplayEntry::set_calls(std::vector<ReplayedCall> calls) const {
  const std::lock_guard lock(replay_log().mutex);
  entry_->calls = std::move(calls);
}

std::vector<Replays> replays_now() {
  const std::lock_guard lock(replay_log().mutex);
  std::vector<Replays> all;
  for (const auto& entry : replay_log().entries) {
    if (entry.second.steps > 0) all.push_back(entry.second);
  }
  return all;
}

void reset_replays() {
  const std::lock_guard lock(replay_log().mutex);
  for (auto& entry : replay_log().entries) entry.second.steps = entry.second.device_steps = 0;
}

}  // namespace wherry::detail
