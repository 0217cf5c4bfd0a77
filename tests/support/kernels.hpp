#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

#include "support/spaces.hpp"

template <class T = int, class... Properties>
struct Double {
  InOut<T*, Properties...> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += v(i); }
};

template <class T = int>
struct Copy {
  In<T*> from;
  Overwrite<T*> to;
  KOKKOS_FUNCTION void operator()(Index i) const { to(i) = from(i); }
};

template <class T>
struct ScanInPlace {
  InOut<T*> v;
  KOKKOS_FUNCTION void operator()(Index i, T& sum, bool is_final) const {
    sum += v(i);
    if (is_final) v(i) = sum;
  }
};

struct Sum {
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum) const { sum += v(i); }
};

inline void twice(Space space, const InOut<int*>& v) {
  wherry::parallel_for(space, "twice", v.size(), Double<>{v});
}

inline Index sum_of(Space space, const In<int*>& v) {
  Index sum = -1;
  wherry::parallel_reduce(space, "sum", v.size(), Sum{v}, sum);
  return sum;
}

/// The space that a kernel finds itself on, with `serial` standing for any lone host thread.
KOKKOS_INLINE_FUNCTION Space space_here() {
  Space here = Space::cuda;
  WHERRY_ON_HOST((here = Space::serial;))
#ifdef _OPENMP
  WHERRY_ON_HOST((if (omp_get_level() > 0) here = Space::openmp;))
#endif
  return here;
}

/// What `space_here` says on `space`.
inline Space seen_as(Space space) {
  return space == Space::emulated ? wherry::available_spaces().front() : space;
}
