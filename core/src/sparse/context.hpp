#pragma once

#include "sparse/call.hpp"
#include "sparse/pivots.hpp"
#include "sparse/problem.hpp"
#include "sparse/stored.hpp"

namespace wherry::detail::sparse {

enum class Task { factor, solve, factor_solve };

/// What a call works on, and what it has found so far.
struct Context {
  const Call& call;
  Problem& problem;
  Pivots& pivots;
  Stored& stored;
  Outcome& outcome;
  Task task;
  Op op = Op::none;
  bool starts_from_x = false;
};

}  // namespace wherry::detail::sparse
