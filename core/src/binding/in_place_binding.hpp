#pragma once

#include "tracking/in_place.hpp"

namespace wherry::detail {

/// Points a launch's accessors at its data with no claim, lock or allocation, and returns true, if
/// all of that data is ready where it lies. The launch then has to `withdraw` after its kernel.
/// `instance` is the lock that it holds, or null to leave Arrays alone.
bool try_to_bind_in_place(const CallData& data, const Queue& queue, const void* instance,
                          const Label& user);

}  // namespace wherry::detail
