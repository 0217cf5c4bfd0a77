#pragma once

#include <wherry/launch/detail/results.hpp>

namespace wherry {

/// @addtogroup launches
/// @{

/// Makes a reducer that puts its result in an Array.
///
/// The result stays where the kernel ran, and the launch does not wait for it.
/// @tparam Reducer A Kokkos reducer type, such as `Kokkos::Min<double>`.
/// @param array The Array for the result, usually of rank 0.
/// @return A reducer for parallel_reduce() or map_reduce().
/// @par Example
/// @snippet core_test.cpp into
template <class Reducer, class Data, class Layout>
auto into(const Array<Data, Layout>& array) {
  static_assert(detail::is_reducer<Reducer>,
                "wherry::into: name a reducer's type, as in into<Kokkos::Min<double>>(array)");
  static typename Reducer::value_type never_written{};
  return detail::Into<Reducer, Array<Data, Layout>>{Reducer(never_written), array};
}

/// Makes a reducer that puts its result in an Array, from a reducer that has data members.
/// @param array The Array for the result.
/// @param reducer The reducer to copy. Its own result is not written.
template <class Reducer, class Data, class Layout>
auto into(const Array<Data, Layout>& array, const Reducer& reducer) {
  return detail::Into<Reducer, Array<Data, Layout>>{reducer, array};
}

/// @}

}  // namespace wherry
