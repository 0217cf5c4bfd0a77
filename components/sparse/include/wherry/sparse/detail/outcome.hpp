#pragma once

#include <algorithm>
#include <array>
#include <vector>
#include <wherry/sparse/options.hpp>
#include <wherry/sparse/status.hpp>

namespace wherry::detail::sparse {

using wherry::sparse::Fault;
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

/// What a method has found out about one system.
struct Finding {
  Status status = Status::solved;
  double backward_error = 0;
  double forward_error = 0;
  std::optional<Fault> fault{};
};

/// What a Report holds.
struct Outcome {
  std::vector<Status> statuses;
  std::vector<float> errors;
  std::optional<std::vector<float>> forward_errors;  // on request
  std::vector<std::optional<Fault>> faults;          // empty if there are none
  std::vector<Effort> efforts;                       // empty after a direct method
  Method method = Method::batched;
  std::int64_t failed = 0;
  std::int64_t refined = 0;
  std::int64_t repivoted = 0;
  std::int64_t factored_by_klu = 0;
};

/// The one that a solver resorts to later.
inline Method later_of(Method a, Method b) {
  constexpr std::array order{Method::batched, Method::iterative, Method::cg, Method::bicgstab,
                             Method::gmres,   Method::cudss,     Method::klu};
  return std::find(order.begin(), order.end(), a) < std::find(order.begin(), order.end(), b) ? b
                                                                                             : a;
}

inline void record(Outcome& outcome, std::int64_t system, const Finding& found) {
  outcome.statuses[system] = found.status;
  outcome.errors[system] = static_cast<float>(found.backward_error);
  outcome.failed += found.status != Status::solved ? 1 : 0;
  if (outcome.forward_errors)
    (*outcome.forward_errors)[system] = static_cast<float>(found.forward_error);
  if (!found.fault) return;
  outcome.faults.resize(outcome.statuses.size());
  outcome.faults[system] = found.fault;
}

}  // namespace wherry::detail::sparse
