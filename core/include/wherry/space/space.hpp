#pragma once

#include <vector>

namespace wherry {

/// @addtogroup placement
/// @{

/// Names the execution space of a call at run time.
///
/// - `serial`, `openmp` and `cuda` are Kokkos's default instances of those spaces.
/// - `emulated` runs on the host, but copies data to buffers of its own as a GPU would. It also
///   checks how each kernel uses its accessors, so data bugs show without a GPU.
/// - `automatic` picks, for each call, the one of the first three that it expects to be fastest.
enum class Space { serial, openmp, cuda, emulated, automatic };

/// Returns the space of calls that name none.
///
/// That is the space last given to set_default_space(). If there is none, it is the one that
/// `WHERRY_SPACE` names, or else the back end that Wherry was built for.
/// @throws Error if `WHERRY_SPACE` does not name a space of this build.
/// @par Example
/// @snippet core_test.cpp default_space
Space default_space();
/// Sets the space of calls that name none, for the whole process.
/// @param space The new default. It overrides `WHERRY_SPACE`.
/// @throws SpaceError if the space is not in this build.
/// @par Example
/// @snippet core_test.cpp default_space
void set_default_space(Space space);

/// Returns those of `serial`, `openmp` and `cuda` that are in this build, and then `emulated`.
/// @par Example
/// @snippet core_test.cpp available_spaces
std::vector<Space> available_spaces();

/// Returns the name of a space, as `WHERRY_SPACE` spells it.
/// @param space Any space, whether or not it is in this build.
/// @throws SpaceError if the value is not one of the enumerators.
/// @par Example
/// @snippet core_test.cpp available_spaces
const char* space_name(Space space);

/// @}

/// Waits until all work on every space has finished.
///
/// In the body of a Graph, the fence is recorded, and orders the calls around it.
/// @ingroup launches
/// @par Example
/// @snippet core_test.cpp fence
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
