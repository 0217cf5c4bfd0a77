#pragma once

#include <Kokkos_Core.hpp>

namespace wherry::detail {

/// The function of a map that only moves values.
struct Unchanged {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& value) const {
    return value;
  }
};

}  // namespace wherry::detail
