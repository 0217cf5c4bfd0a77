#pragma once

// The sizes from which each space wins, worked out from the machine's constants.

#include <cstdint>
#include <vector>

#include "placement/machine.hpp"

namespace wherry::cli {

struct Crossover {
  const char* kernel;
  const char* data;
  std::vector<std::pair<Space, std::int64_t>> winners;  // each from so many points on
};

std::vector<Crossover> crossovers_on(const detail::Machine& measured, int threads);

}  // namespace wherry::cli
