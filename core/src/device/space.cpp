#include <wherry/diagnostics/error.hpp>
#include <wherry/space/detail/space_list.hpp>

#include "base/settings.hpp"
#include "base/text.hpp"
#include "device/runtime.hpp"

namespace wherry {
namespace {

namespace config = detail::config;
using detail::configured;
using detail::number_of;
using detail::real_spaces;
using detail::space_names;

std::string how_to_add(Space space) {
  std::string name = space_name(space);
  std::vector<std::string> steps;
  if (number_of(space) > number_of(configured))
    steps.push_back("configure Wherry with -DWHERRY_BACKEND=" + name);
  if (!detail::is_in_kokkos[number_of(space)] && !config::kokkos_is_embedded) {
    for (char& letter : name) letter = static_cast<char>(letter - 'a' + 'A');
    steps.push_back("supply a Kokkos built with -DKokkos_ENABLE_" + name + "=ON");
  }
  return detail::listed(steps, "and");
}

detail::Setting space_setting;
std::atomic<bool> environment_names_a_space{false};

int space_from_environment() {
  const auto index =
      detail::choice_from_environment("WHERRY_SPACE", {space_names.begin(), space_names.end()});
  if (index) detail::require_built_in(static_cast<Space>(*index), "WHERRY_SPACE");
  environment_names_a_space = index.has_value();
  return index.value_or(static_cast<int>(configured));
}

}  // namespace

Space default_space() {
  if (detail::space_in_scope != nullptr) return detail::space_in_scope->space;
  return static_cast<Space>(space_setting.get(space_from_environment));
}

void set_default_space(Space space) {
  detail::require_built_in(space, "set_default_space");
  space_setting.set(static_cast<int>(space));
}

std::vector<Space> available_spaces() {
  std::vector<Space> spaces;
  for (const Space space : real_spaces) {
    if (detail::is_built_in(space)) spaces.push_back(space);
  }
  spaces.push_back(Space::emulated);
  return spaces;
}

const char* space_name(Space space) {
  const auto index = static_cast<std::size_t>(space);
  if (index >= space_names.size()) {
    throw SpaceError(std::to_string(static_cast<int>(space)) + " is not a wherry::Space.");
  }
  return space_names.at(index);
}

Space detail::configured_space() { return configured; }

bool detail::default_space_was_chosen() {
  if (space_in_scope != nullptr) return space_in_scope->is_chosen;
  return space_setting.was_set() || environment_names_a_space;
}

bool detail::is_built_in(Space space) {
  if (space == Space::emulated || space == Space::automatic) return true;
  const std::size_t number = number_of(space);
  return real_spaces[number] == space && is_in_kokkos[number] && number <= number_of(configured);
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
