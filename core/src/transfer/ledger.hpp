#pragma once

// The record of every copy, behind `transfers()` and `report()`.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <wherry/diagnostics/label.hpp>

namespace wherry::detail {

/// A conversion rearranges data without leaving its side.
enum class Direction { upload, download, conversion };
inline constexpr int direction_count = 3;

/// The kinds of reason that advice tells apart.
enum class Cause { stale, borrowed_input, converted_input, eviction, other };

/// What a copy is of.
struct DataIdentity {
  std::string name;  // its label, or else what kind of thing it is
  bool is_labelled;
  std::int64_t bytes;       // of the whole
  std::uintptr_t identity;  // tells apart data of one name
};

struct Purpose {
  DataIdentity subject;
  const Label& user;
  Cause cause;
  std::string reason;
};

struct Tally {
  std::int64_t copies = 0;
  std::int64_t bytes = 0;
  std::int64_t nanoseconds = 0;

  Tally& operator+=(const Tally& other);
};
using Tallies = std::array<Tally, direction_count>;

/// A name twice: as the user gave it, and as messages show it.
struct Name {
  std::string label;
  std::string shown;
  std::string site;  // of a workunit

  bool operator<(const Name& other) const {
    return std::tie(shown, label) < std::tie(other.shown, other.label);
  }
};

/// Copies that are alike but for their size.
struct Line {
  Name data;
  Name workunit;
  Direction direction;
  std::string reason;

  bool operator<(const Line& other) const {
    return std::tie(data, workunit, direction, reason) <
           std::tie(other.data, other.workunit, other.direction, other.reason);
  }
};

/// What keeps happening to one piece of data.
struct RepeatCounts {
  std::int64_t turns = 0;  // large copies that went against the one before
  std::int64_t borrowed_uploads = 0;
  std::int64_t borrowed_downloads = 0;
  std::int64_t conversions = 0;
  std::int64_t evictions = 0;
};

struct Ledger {
  std::map<Line, Tally> lines;
  std::map<Name, RepeatCounts> repeat_counts;  // the worst among the data of each name
};

void record_copy(const Purpose& purpose, Direction direction, bool lands_on_device,
                 const Tally& tally) noexcept;

Ledger ledger_now();
void clear_ledger();

}  // namespace wherry::detail
