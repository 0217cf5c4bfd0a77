#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/json.hpp"
#include "device/devices.hpp"
#include "device/host_threads.hpp"
#include "placement/machine.hpp"

namespace wherry::cli {

/// What is wrong with a build on a machine.
struct Advice {
  const char* kind;
  bool is_fatal;  // Kokkos cannot start
  std::string finding;
  std::string cure;
};

struct Threads {
  int count = 1;
  int cores = 1;
  detail::Pinning pinning = detail::Pinning::none;

  bool are_bound() const { return pinning != detail::Pinning::none; }
};

/// For a build with a device.
std::optional<Advice> advice_on(const detail::Devices& devices);

/// For a build with OpenMP.
std::vector<Advice> advice_on(const Threads& threads);

/// The sizes from which each space wins, worked out from the machine's constants.
struct Crossover {
  const char* kernel;
  const char* data;
  std::vector<std::pair<Space, std::int64_t>> winners;  // each from so many points on
};

std::vector<Crossover> crossovers_on(const detail::Machine& measured, int threads);

/// All that `wherry info` shows.
struct Facts {
  std::string kokkos;
  std::vector<std::string> spaces;
  std::vector<std::string> components;
  Threads threads;
  std::optional<detail::Devices> devices;  // in a build with a device
  std::optional<detail::Machine> machine;  // if Kokkos could start
  std::vector<Crossover> crossovers;
  std::vector<Advice> advice;
};

/// One row of the text.
inline std::string line(std::string heading, const std::string& text) {
  heading.resize(12, ' ');
  return heading + text + '\n';
}

std::string text_of(const detail::Devices& devices);
detail::Json json_of(const detail::Devices& devices);
std::string text_of(const Facts& facts);
std::string json_of(const Facts& facts);

}  // namespace wherry::cli
