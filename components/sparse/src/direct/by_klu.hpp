#pragma once

#include "call/members.hpp"
#include "context.hpp"

namespace wherry::detail::sparse {

/// Gives some systems of a chunk, whose first member is `first`, their statuses with KLU on the
/// host's threads. With `had_pivots`, those that it solves count as re-pivoted.
void give_to_klu(const Context& context, const Job& job, std::int64_t first, const Members& members,
                 bool had_pivots);

}  // namespace wherry::detail::sparse
