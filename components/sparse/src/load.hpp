#pragma once

// A solver's call in the terms that placement uses.

#include <wherry/launch/detail/kernel_facts.hpp>

#include "choice.hpp"

namespace wherry::detail::sparse {

/// The same for all solvers whose calls take alike long for each system.
std::uintptr_t identity_of(const Problem& problem, const Workload& work, std::int64_t members);

/// Returns false if the method would not run on the workload's space.
bool describe_load(const Problem& problem, const Workload& work, Method method, Load& load);

}  // namespace wherry::detail::sparse
