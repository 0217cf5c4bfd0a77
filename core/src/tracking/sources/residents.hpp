#pragma once

// The user's memory that is under a Resident, found by address.

#include "tracking/claims.hpp"

namespace wherry::detail {

inline std::atomic<int> resident_count{0};
inline bool any_resident() { return resident_count.load() > 0; }

/// Whether any of it is.
bool is_under_a_resident(const Region& region);

/// As in: only "v" of the shape (4) is under Resident (main.cpp:9)
std::string describe_resident(const Storage& storage);

struct ResidentPart {
  std::shared_ptr<Storage> storage;  // null if the memory is under no Resident
  Part part;
  Part reach;  // with ascending strides, or a range around it where boxes cannot describe it
};

/// Throws if the region is only partly under a Resident. The other two, if known, are named then.
ResidentPart resident_part_of(const Region& region, const Source* source, const Label* user);

/// Starts tracking the source, or counts one more Resident of the storage that it lies in.
std::shared_ptr<Storage> begin_resident(Source& source, const Label& resident);

/// Counts one Resident less, and stops tracking with the last.
void drop_resident(const Source& source, const std::shared_ptr<Storage>& storage);

/// Brings the source's own memory up to date, and drops the Resident.
void end_resident(Source& source, const std::shared_ptr<Storage>& storage, const Label& user);

}  // namespace wherry::detail
