#pragma once

// Where a source's values are, be it an Array, a DualView, under a Resident or borrowed.

#include <wherry/memory/detail/dual_source.hpp>

#include "tracking/sources/residents.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

inline DualSource& as_dual(Source& source) { return static_cast<DualSource&>(source); }

/// Sets the storage and part that using the source has to claim. Returns the source's own part.
const Part& locate(Source& source, Claim& claim, const Label* user, ResidentPart& home);

/// How much of the source a reader on that side would have copied.
std::int64_t bytes_to_move(Source& source, Side side);

/// The side to which the least has to move. `preferred` wins a tie.
Side nearest_side(Source& source, Side preferred);

/// The device that holds more of the tracked data around the source than the host does, or the
/// host.
Side side_holding_most_of(Source& source);

/// The memory that some sources would take up on a side where they do not live.
struct Footprint {
  Side side;
  std::int64_t tracked = 0;
  std::int64_t borrowed = 0;
  std::vector<const Storage*> counted{};

  /// Returns the storage that needs a replica there, or null.
  Storage* add(Source& source, const Label& user);
};

/// What the ledger calls it.
DataIdentity subject_of(const Source& source);

bool share_elements(const Source& a, const Source& b);

}  // namespace wherry::detail
