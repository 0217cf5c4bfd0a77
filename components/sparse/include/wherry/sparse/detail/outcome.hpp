#pragma once

#include <algorithm>
#include <array>
#include <vector>
#include <wherry/sparse/options.hpp>
#include <wherry/sparse/status.hpp>

namespace wherry::detail::sparse {

using wherry::sparse::Method;
using wherry::sparse::Op;
using wherry::sparse::Options;
using wherry::sparse::Preconditioner;
using wherry::sparse::Status;

/// How iteration went for one system.
struct Effort {
  Method method = Method::iterative;
  Preconditioner preconditioner = Preconditioner::none;
  std::int64_t iterations = 0;
};

/// What a Report holds.
struct Outcome {
  std::vector<Status> statuses;
  std::vector<float> errors;
  std::vector<Effort> efforts;  // empty after a direct method
  Method method = Method::batched;
  std::int64_t failed = 0;
  std::int64_t refined = 0;
  std::int64_t repivoted = 0;
  std::int64_t factored_by_klu = 0;
};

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
