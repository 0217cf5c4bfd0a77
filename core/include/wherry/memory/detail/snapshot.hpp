#pragma once

// Copies of whole sources, outside a launch.

#include <string>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// Throws unless Kokkos is running. `caller` names the function.
void require_kokkos(const char* caller);

[[noreturn]] void throw_no_room_for_snapshot(const Source& source);

/// Fills host memory of the source's shape with its current values.
void copy_to_host(const Region& to, Source& source);

/// Copies `from` into tracked storage, on a side where `from` is current.
void copy_at_home(Source& tracked, Source& from);

/// Tracked storage for a packed `shape`, holding zeros or a copy of `values`.
SourceRef make_tracked(const std::string& label, const Region& shape, Source* values = nullptr);

}  // namespace wherry::detail
