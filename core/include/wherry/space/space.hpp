#pragma once

#include <vector>

namespace wherry {

/// Where a launch runs. `emulated` runs on the host with buffers of its own, as a GPU would.
/// `automatic` picks, for each call, the real space that it expects to be fastest.
enum class Space { serial, openmp, cuda, emulated, automatic };

/// The space of a launch that names none: the last one set, else `WHERRY_SPACE`, else the
/// configured back end.
Space default_space();
void set_default_space(Space space);

/// The real spaces that are built in, then `emulated`.
std::vector<Space> available_spaces();

/// The name as `WHERRY_SPACE` spells it.
const char* space_name(Space space);

/// Waits for all work on every space.
void fence();

namespace detail {

Space configured_space();

/// Whether `WHERRY_SPACE` or `set_default_space` gave it.
bool default_space_was_chosen();

/// Throws a `SpaceError` that lists the spaces built in, unless `space` is one of them.
void require_built_in(Space space, const char* asked_by);
bool is_built_in(Space space);

}  // namespace detail
}  // namespace wherry
