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
  Habits habits;
  Direction direction = Direction::conversion;
  std::int64_t bytes_in_direction = 0;  // since the last copy that went the other way
  std::optional<Direction> last_large_move;
};

struct Books {
  std::mutex mutex;
  Transfers totals;
  Ledger ledger;
  std::map<std::pair<std::uintptr_t, std::string>, History> histories;
};

Books& books() {
  // Never destroyed, since Kokkos may be finalised after statics.
  alignas(Books) static std::byte room[sizeof(Books)];
  static auto* const all = new (room) Books;
  return *all;
}

Name name_of(const Subject& subject) {
  if (subject.is_labelled) return {subject.name, in_quotes(subject.name), {}};
  const std::string sized = subject.name + " of " + byte_count(subject.bytes);
  return {sized, sized, {}};
}

void add_to(History& history, const Purpose& purpose, Direction direction, std::int64_t bytes) {
  Habits& habits = history.habits;
  if (purpose.cause == Cause::borrowed_input) {
    ++(direction == Direction::upload ? habits.borrowed_uploads : habits.borrowed_downloads);
  } else if (purpose.cause == Cause::converted_input) {
    ++habits.conversions;
  } else if (purpose.cause == Cause::eviction) {
    if (direction == Direction::upload) ++habits.evictions;
  } else if (purpose.cause == Cause::stale) {
    if (std::exchange(history.direction, direction) != direction) history.bytes_in_direction = 0;
    history.bytes_in_direction += bytes;
    // Small parts that go to and fro are a halo exchange, which has no cure.
    if (history.bytes_in_direction < purpose.subject.bytes / 8) return;
    if (history.last_large_move.value_or(direction) != direction) ++habits.turns;
    history.last_large_move = direction;
  }
}

void keep_worst(Habits& worst, const Habits& habits) {
  for (const auto count : {&Habits::turns, &Habits::borrowed_uploads, &Habits::borrowed_downloads,
                           &Habits::conversions, &Habits::evictions}) {
    worst.*count = std::max(worst.*count, habits.*count);
  }
}

void add_line(Books& all, const Purpose& purpose, Direction direction, const Tally& tally) {
  const Label& user = purpose.user;
  Line line{name_of(purpose.subject),
            {user.text(), user.describe(), user.site().text()},
            direction,
            purpose.reason};
  if (all.ledger.lines.size() >= most_lines && all.ledger.lines.count(line) == 0) {
    line.workunit = {"other workunits", "other workunits", {}};
    line.reason = "the report has no room for more detail";
    if (all.ledger.habits.count(line.data) == 0) line.data = {"other data", "other data", {}};
  }
  all.ledger.lines[line] += tally;

  if (all.histories.size() >= most_histories) all.histories.clear();
  History& history = all.histories[{purpose.subject.identity, purpose.subject.name}];
  add_to(history, purpose, direction, tally.bytes);
  keep_worst(all.ledger.habits[line.data], history.habits);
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
  Books& all = books();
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
  Books& all = books();
  const std::lock_guard lock(all.mutex);
  all.totals = {};
  all.ledger = {};
  all.histories.clear();
}

Ledger ledger_now() {
  const std::lock_guard lock(books().mutex);
  return books().ledger;
}

}  // namespace wherry::detail

wherry::Transfers wherry::transfers() {
  const std::lock_guard lock(detail::books().mutex);
  return detail::books().totals;
}
