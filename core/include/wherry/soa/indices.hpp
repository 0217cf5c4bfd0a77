#pragma once

#include <cstdint>
#include <type_traits>

namespace wherry {

/// An input of a map that counts from 0, as `std::int64_t`, and takes no memory.
struct Indices {
  std::int64_t count;
};

template <class Count>
Indices indices(Count count) {
  static_assert(std::is_integral_v<Count>, "wherry::indices: the count must be an integer");
  return {static_cast<std::int64_t>(count)};
}

}  // namespace wherry
