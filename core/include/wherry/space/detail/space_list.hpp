#pragma once

// The list of spaces for compiled code. execution_spaces.hpp has the one for templates.

#include <array>
#include <string_view>
#include <wherry/config.hpp>
#include <wherry/space/space.hpp>

namespace wherry::detail {

/// A build has at most one real space with memory of its own.
inline constexpr Space device_space = Space::cuda;
inline constexpr bool has_device = config::kokkos_has_cuda;

/// `WHERRY_BACKEND` names one of them, and offers those before it too.
inline constexpr std::array real_spaces{Space::serial, Space::openmp, device_space};
inline constexpr std::array is_in_kokkos{config::kokkos_has_serial, config::kokkos_has_openmp,
                                         has_device};

/// In the order of `Space`.
inline constexpr std::array space_names{"serial", "openmp", "cuda", "emulated", "automatic"};

/// The space that `WHERRY_BACKEND` names.
inline constexpr Space configured = [] {
  int index = 0;
  while (std::string_view(space_names.at(index)) != config::backend) ++index;
  return static_cast<Space>(index);
}();

/// The place of a real space in `real_spaces`.
constexpr std::size_t number_of(Space space) {
  std::size_t number = 0;
  while (number + 1 < real_spaces.size() && real_spaces[number] != space) ++number;
  return number;
}

/// One value for each real space.
template <class T>
struct BySpace {
  std::array<T, real_spaces.size()> values{};

  T& operator[](Space space) { return values[number_of(space)]; }
  const T& operator[](Space space) const { return values[number_of(space)]; }
};

}  // namespace wherry::detail
