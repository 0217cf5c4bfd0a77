#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace wherry::detail {

template <std::size_t size>
using Bytes = std::integral_constant<std::size_t, size>;

/// Calls `use(size)`. A usual size is a constant there, which turns a `memcpy` into one move.
template <class Use>
void with_constant_size(std::int64_t size, const Use& use) {
  switch (size) {
    case 1: return use(Bytes<1>{});
    case 2: return use(Bytes<2>{});
    case 4: return use(Bytes<4>{});
    case 8: return use(Bytes<8>{});
    case 16: return use(Bytes<16>{});
    default: return use(static_cast<std::size_t>(size));
  }
}

}  // namespace wherry::detail
