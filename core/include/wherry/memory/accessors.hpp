#pragma once

#include <utility>
#include <wherry/memory/accessor.hpp>

namespace wherry {

/// @addtogroup accessors
/// @{

/// An Accessor for data that a kernel only reads. The data is never copied back.
template <class Data, class... Properties>
using In = Accessor<Access::in, Data, Properties...>;

/// An Accessor for data that a kernel reads and writes.
template <class Data, class... Properties>
using InOut = Accessor<Access::inout, Data, Properties...>;

/// An Accessor for data that a kernel replaces. The old values are not copied in.
///
/// The kernel must write every element, and must write it before reading it.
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

/// Makes an accessor through which a kernel reads the data.
/// @param from A source, or a pointer to row-major data in host or device memory.
/// @param extents One integer for each dimension if `from` is a pointer, and otherwise none.
/// @return An #In with the element type and the rank of the data.
/// @throws ShapeError if an extent is negative.
/// @throws Error if the pointer is null and the shape is not empty.
/// @par Example
/// @snippet core_test.cpp parallel_for
template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto in(From&& from, Extent... extents) {
  return detail::access_source<Access::in>(std::forward<From>(from), extents...);
}

/// Makes an #InOut, through which a kernel reads and writes the data.
///
/// The parameters and errors are those of in(). The data cannot be const.
/// @par Example
/// @snippet core_test.cpp parallel_for
template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto inout(From&& from, Extent... extents) {
  return detail::access_source<Access::inout>(std::forward<From>(from), extents...);
}

/// Makes an #Overwrite, through which a kernel writes every element of the data.
///
/// The parameters and errors are those of in(). The data cannot be const.
/// @par Example
/// @snippet core_test.cpp MDRange
template <class From, class... Extent, detail::IfOneSource<From> = 0>
auto overwrite(From&& from, Extent... extents) {
  return detail::access_source<Access::overwrite>(std::forward<From>(from), extents...);
}

/// @}

}  // namespace wherry
