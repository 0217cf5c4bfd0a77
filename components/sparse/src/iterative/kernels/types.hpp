#pragma once

#include <Kokkos_Core.hpp>
#include <string>

#include "iterative/kernels/versions.hpp"

namespace wherry::detail::sparse {

/// The types for which a Kokkos Kernels is usually compiled in advance.
template <class Exec, class Value>
struct Types {
  using Memory = typename Exec::memory_space;
  using Device = Kokkos::Device<Exec, Memory>;
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutLeft, Device>;
  using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<std::size_t, int, Value, Exec,
                                                                  Memory, Memory>;

  struct Matrix {
    int n = 0;
    View<std::size_t*> starts;
    View<int*> columns;
    View<Value*> values;
  };

  template <class T>
  static View<T*> list(const char* name, std::size_t size) {
    return View<T*>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("wherry::sparse::") + name),
        size);
  }

  static Matrix matrix(const char* name, int n, std::size_t entries) {
    return {n, list<std::size_t>(name, n + std::size_t{1}), list<int>(name, entries),
            list<Value>(name, entries)};
  }
};

}  // namespace wherry::detail::sparse
