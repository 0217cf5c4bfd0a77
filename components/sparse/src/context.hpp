#pragma once

#include "call/call.hpp"
#include "direct/pivots.hpp"
#include "direct/stored.hpp"
#include "pattern/problem.hpp"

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
