#pragma once

#include "support/kernels.hpp"

namespace graphs {

using wherry::Array;
using wherry::Graph;
using Word = std::uint32_t;

/// No two orders of such updates give the same.
KOKKOS_INLINE_FUNCTION Word mixed(Word value, Index salt) {
  return (value ^ value >> 9) * 31 + static_cast<Word>(salt);
}

struct Mix {
  In<Word*> from;
  Overwrite<Word*> to;
  Word salt = 1;
  KOKKOS_FUNCTION void operator()(Index i) const {
    to(i) = mixed(from((i + 1) % from.extent_int(0)), salt);
  }
};

/// A step of two kernels.
struct Pair {
  explicit Pair(Index size) : n(size), u("u", counting<Word>(n)), v("v", n) {}

  void operator()(Word salt = 1) const {
    const std::pair<Index, Index> all(0, n);
    wherry::parallel_for("there", n, Mix{u, wherry::subview(v, all), salt});
    wherry::parallel_for("back", n, Mix{wherry::subview(v, all), wherry::subview(u, all), salt});
  }

  Index n;
  Array<Word*> u;
  Array<Word*> v;
};

}  // namespace graphs
