#pragma once

#include <wherry/space/space.hpp>
#include <wherry/sparse/matrix_market.hpp>
#include <wherry/sparse/options.hpp>

#include "command.hpp"

namespace wherry::cli {

/// The arguments of `wherry solve`.
struct SolveRequest {
  std::string matrix;
  std::string b;       // empty for all ones
  std::string output;  // empty for none
  std::optional<Space> space;
  sparse::Options options;
  sparse::matrix_market::Limits limits;
  bool writes_unsolved = false;
  bool compares = false;
  std::int64_t batch = 1;
  bool as_json = false;
};

Exit run_solve(const SolveRequest& request);

}  // namespace wherry::cli
