#pragma once

#include <cstdint>

namespace wherry::detail {

/// How many parts of that size it takes to cover a positive whole.
constexpr std::int64_t parts_of(std::int64_t whole, std::int64_t part) {
  return (whole - 1) / part + 1;
}

}  // namespace wherry::detail
