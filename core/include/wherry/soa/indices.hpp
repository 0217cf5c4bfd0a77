#pragma once

#include <cstdint>
#include <type_traits>

namespace wherry {

/// @addtogroup maps
/// @{

/// An input of a map that counts from 0, and takes no memory.
/// @see indices(), for an example.
struct Indices {
  std::int64_t count;  ///< The number of indices.
};

/// Returns an input of a map whose elements are 0 to `count - 1`, as `std::int64_t`.
/// @param count The number of indices, of any integer type.
/// @par Example
/// @snippet maps_test.cpp Square
/// @snippet maps_test.cpp map_reduce
template <class Count>
Indices indices(Count count) {
  static_assert(std::is_integral_v<Count>, "wherry::indices: the count must be an integer");
  return {static_cast<std::int64_t>(count)};
}

/// @}

}  // namespace wherry
