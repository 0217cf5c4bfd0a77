#include "transfer/ledger.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>
#include <wherry/diagnostics/transfers.hpp>

#include "base/text.hpp"

namespace wherry::detail {
namespace {

// Labels such as "step 1234" must not make a long run grow without end.
constexpr std::size_t most_lines = 4096;
constexpr std::size_t most_histories = 4096;

struct History {
  RepeatCounts repeat_counts;
  Direction direction = Direction::conversion;
  std::int64_t bytes_in_direction = 0;  // since the last copy that went the other way
  std::optional<Direction> last_large_move;
};

struct LedgerState {
  std::mutex mutex;
  Transfers totals;
  Ledger ledger;
  std::map<std::pair<std::uintptr_t, std::string>, History> histories;
};

LedgerState& state() {
  // Never destroyed, since Kokkos may be finalised after statics.
  alignas(LedgerState) static std::byte room[sizeof(LedgerState)];
  static auto* const all = new (room) LedgerState;
  return *all;
}

Name name_of(const DataIdentity& subject) {
  if (subject.is_labelled) return {subject.name, in_quotes(subject.name), {}};
  const std::string sized = subject.name + " of " + byte_count(subject.bytes);
  return {sized, sized, {}};
}

void add_to(History& history, const Purpose& purpose, Direction direction, std::int64_t bytes) {
  RepeatCounts& repeat_counts = history.repeat_counts;
  if (purpose.cause == Cause::borrowed_input) {
    ++(direction == Direction::upload ? repeat_counts.borrowed_uploads
                                      : repeat_counts.borrowed_downloads);
  } else if (purpose.cause == Cause::converted_input) {
    ++repeat_counts.conversions;
  } else if (purpose.cause == Cause::eviction) {
    if (direction == Direction::upload) ++repeat_counts.evictions;
  } else if (purpose.cause == Cause::stale) {
    if (std::exchange(history.direction, direction) != direction) history.bytes_in_direction = 0;
    history.bytes_in_direction += bytes;
    // Small parts that go to and fro are a halo exchange, which has no cure.
    if (history.bytes_in_direction < purpose.subject.bytes / 8) return;
    if (history.last_large_move.value_or(direction) != direction) ++repeat_counts.turns;
    history.last_large_move = direction;
  }
}

void keep_worst(RepeatCounts& worst, const RepeatCounts& repeat_counts) {
  for (const auto count :
       {&RepeatCounts::turns, &RepeatCounts::borrowed_uploads, &RepeatCounts::borrowed_downloads,
        &RepeatCounts::conversions, &RepeatCounts::evictions}) {
    worst.*count = std::max(worst.*count, repeat_counts.*count);
  }
}

void add_line(LedgerState& all, const Purpose& purpose, Direction direction, const Tally& tally) {
  const Label& user = purpose.user;
  Line line{name_of(purpose.subject),
            {user.text(), user.describe(), user.site().text()},
            direction,
            purpose.reason};
  if (all.ledger.lines.size() >= most_lines && all.ledger.lines.count(line) == 0) {
    line.workunit = {"other workunits", "other workunits", {}};
    line.reason = "the report has no room for more detail";
    if (all.ledger.repeat_counts.count(line.data) == 0)
      line.data = {"other data", "other data", {}};
  }
  all.ledger.lines[line] += tally;

  if (all.histories.size() >= most_histories) all.histories.clear();
  History& history = all.histories[{purpose.subject.identity, purpose.subject.name}];
  add_to(history, purpose, direction, tally.bytes);
  keep_worst(all.ledger.repeat_counts[line.data], history.repeat_counts);
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  copies += other.copies;
  bytes += other.bytes;
  nanoseconds += other.nanoseconds;
  return *this;
}

void record_copy(const Purpose& purpose, Direction direction, bool lands_on_device,
                 const Tally& tally) noexcept {
  LedgerState& all = state();
  const std::lock_guard lock(all.mutex);
  (lands_on_device ? all.totals.to_device_bytes : all.totals.to_host_bytes) += tally.bytes;
  (lands_on_device ? all.totals.to_device_copies : all.totals.to_host_copies) += tally.copies;
  try {
    add_line(all, purpose, direction, tally);
  } catch (const std::bad_alloc&) {
    // The data has moved, and the copies that follow matter more than a line of the report.
  }
}

void clear_ledger() {
  LedgerState& all = state();
  const std::lock_guard lock(all.mutex);
  all.totals = {};
  all.ledger = {};
  all.histories.clear();
}

Ledger ledger_now() {
  const std::lock_guard lock(state().mutex);
  return state().ledger;
}

}  // namespace wherry::detail

wherry::Transfers wherry::transfers() {
  const std::lock_guard lock(detail::state().mutex);
  return detail::state().totals;
}
