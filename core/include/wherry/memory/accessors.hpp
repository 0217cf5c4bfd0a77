#pragma once

#include <utility>
#include <wherry/memory/accessor.hpp>

namespace wherry {

/// Data that a kernel reads. `Properties` are an optional layout and memory traits.
template <class Data, class... Properties>
using In = Accessor<Access::in, Data, Properties...>;

/// Data that a kernel reads and writes.
template <class Data, class... Properties>
using InOut = Accessor<Access::inout, Data, Properties...>;

/// Data of which a kernel writes every element before reading it, so it is not copied in.
template <class Data, class... Properties>
using Overwrite = Accessor<Access::overwrite, Data, Properties...>;

namespace detail {

template <Access access, class From>
auto access_source(From&& from) {
  using Traits = RequiredSource<From>;
  using Data = typename Traits::data_type;
  if constexpr (Traits::is_atomic && access != Access::in) {
    return Accessor<access, Data, Kokkos::MemoryTraits<Kokkos::Atomic>>(std::forward<From>(from));
  } else {
    return Accessor<access, Data>(std::forward<From>(from));
  }
}

template <Access access, class T, class First, class... Rest>
auto access_source(T* data, First first, Rest... rest) {
  using Data = typename PointersTo<Element<T>, 1 + sizeof...(Rest)>::type;
  return Accessor<access, Data>(data, first, rest...);
}

}  // namespace detail

// Each takes a source, or a host or device pointer and the extents of its row-major data.

template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto in(From&& from, Extent... extents) {
  return detail::access_source<Access::in>(std::forward<From>(from), extents...);
}

template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto inout(From&& from, Extent... extents) {
  return detail::access_source<Access::inout>(std::forward<From>(from), extents...);
}

template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto overwrite(From&& from, Extent... extents) {
  return detail::access_source<Access::overwrite>(std::forward<From>(from), extents...);
}

}  // namespace wherry
