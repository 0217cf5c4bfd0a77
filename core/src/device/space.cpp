#include <array>
#include <atomic>
#include <string_view>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/space/space.hpp>

#include "base/environment.hpp"
#include "base/text.hpp"

namespace wherry {
namespace {

namespace config = detail::config;

constexpr std::array names{"serial", "openmp", "cuda", "emulated", "automatic"};

constexpr Space backend_space() {
  int index = 0;
  while (std::string_view(names.at(index)) != config::backend) ++index;
  return static_cast<Space>(index);
}
constexpr Space configured = backend_space();

constexpr bool kokkos_has(Space space) {
  return (space == Space::serial && config::kokkos_has_serial) ||
         (space == Space::openmp && config::kokkos_has_openmp) ||
         (space == Space::cuda && config::kokkos_has_cuda);
}

std::string how_to_add(Space space) {
  std::vector<std::string> steps;
  if (space > configured) {
    steps.push_back(std::string("configure Wherry with -DWHERRY_BACKEND=") + space_name(space));
  }
  if (!kokkos_has(space) && !config::kokkos_is_embedded) {
    constexpr std::array options{"SERIAL", "OPENMP", "CUDA"};
    steps.push_back(std::string("supply a Kokkos built with -DKokkos_ENABLE_") +
                    options.at(static_cast<int>(space)) + "=ON");
  }
  return detail::listed(steps, "and");
}

constexpr int not_chosen = -1;
std::atomic<int> chosen_default{not_chosen};

Space space_from_environment() {
  const auto index = detail::choice_from_environment("WHERRY_SPACE", {names.begin(), names.end()});
  if (!index) return configured;
  detail::require_built_in(static_cast<Space>(*index), "WHERRY_SPACE");
  return static_cast<Space>(*index);
}

}  // namespace

Space default_space() {
  if (int unset = not_chosen; chosen_default == unset) {
    chosen_default.compare_exchange_strong(unset, static_cast<int>(space_from_environment()));
  }
  return static_cast<Space>(chosen_default.load());
}

void set_default_space(Space space) {
  detail::require_built_in(space, "set_default_space");
  chosen_default = static_cast<int>(space);
}

std::vector<Space> available_spaces() {
  std::vector<Space> spaces;
  for (const Space space : {Space::serial, Space::openmp, Space::cuda, Space::emulated}) {
    if (detail::is_built_in(space)) spaces.push_back(space);
  }
  return spaces;
}

const char* space_name(Space space) {
  const auto index = static_cast<std::size_t>(space);
  if (index >= names.size()) {
    throw SpaceError(std::to_string(static_cast<int>(space)) + " is not a wherry::Space.");
  }
  return names.at(index);
}

Space detail::configured_space() { return configured; }

bool detail::is_built_in(Space space) {
  return space == Space::emulated || space == Space::automatic ||
         (kokkos_has(space) && space <= configured);
}

void detail::require_built_in(Space space, const char* asked_by) {
  if (is_built_in(space)) return;
  const std::string name = space_name(space);
  std::vector<std::string> built_in;
  for (const Space each : available_spaces()) built_in.emplace_back(space_name(each));
  throw SpaceError(std::string(asked_by) + " asks for " + name + ", but this build has only " +
                   listed(built_in, "and") + ". To add " + name + ", " + how_to_add(space) + ".");
}

}  // namespace wherry
