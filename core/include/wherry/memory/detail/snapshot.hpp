#pragma once

#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// Frees idle host memory, or throws if there is none.
void make_room_for_snapshot(const Source& source);

/// Fills host memory of the source's shape with its current values.
void copy_to_host(const Region& to, Source& source, const Label& user);

}  // namespace wherry::detail
