#pragma once

#include "info/advice.hpp"
#include "info/crossovers.hpp"

namespace wherry::cli {

/// All that `wherry info` shows.
struct Facts {
  std::string kokkos;
  std::vector<std::string> spaces;
  std::vector<std::string> components;
  Threads threads;
  std::optional<detail::Devices> devices;  // in a CUDA build
  std::optional<detail::Machine> machine;  // if Kokkos could start
  std::vector<Crossover> crossovers;
  std::vector<Advice> advice;
};

std::string text_of(const Facts& facts);
std::string json_of(const Facts& facts);

}  // namespace wherry::cli
