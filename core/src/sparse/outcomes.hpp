#pragma once

#include <algorithm>
#include <array>
#include <wherry/sparse/detail/outcome.hpp>

namespace wherry::detail::sparse {

/// The one that a solver resorts to later.
inline Method later_of(Method a, Method b) {
  constexpr std::array order{Method::batched,  Method::iterative, Method::cg,
                             Method::bicgstab, Method::gmres,     Method::klu};
  return std::find(order.begin(), order.end(), a) < std::find(order.begin(), order.end(), b) ? b
                                                                                             : a;
}

inline void record(Outcome& outcome, std::int64_t system, Status status, double error) {
  outcome.statuses[system] = status;
  outcome.errors[system] = static_cast<float>(error);
  outcome.failed += status != Status::solved ? 1 : 0;
}

}  // namespace wherry::detail::sparse
