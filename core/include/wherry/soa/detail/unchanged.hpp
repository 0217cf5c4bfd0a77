#pragma once

// The functions of maps that only move values.

#include <Kokkos_Core.hpp>
#include <tuple>

namespace wherry::detail {

struct Unchanged {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& value) const {
    return value;
  }
};

template <class Values>
struct Gather;
template <class... Ts>
struct Gather<std::tuple<Ts...>> {
  KOKKOS_FORCEINLINE_FUNCTION std::tuple<Ts...> operator()(const Ts&... values) const {
    return {values...};
  }
};

template <class F>
inline constexpr bool only_moves_values = std::is_same_v<F, Unchanged>;
template <class Values>
inline constexpr bool only_moves_values<Gather<Values>> = true;

}  // namespace wherry::detail
