#pragma once

#include <vector>
#include <wherry/sparse/options.hpp>
#include <wherry/sparse/status.hpp>

namespace wherry::detail::sparse {

using wherry::sparse::Method;
using wherry::sparse::Op;
using wherry::sparse::Options;
using wherry::sparse::Status;

/// What a Report holds.
struct Outcome {
  std::vector<Status> statuses;
  std::vector<float> errors;
  Method method = Method::batched;
  std::int64_t failed = 0;
  std::int64_t refined = 0;
  std::int64_t repivoted = 0;
  std::int64_t factored_by_klu = 0;
};

}  // namespace wherry::detail::sparse
