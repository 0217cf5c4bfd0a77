#pragma once

#include <wherry/launch/detail/results.hpp>

namespace wherry {

/// A reducer whose result goes to an Array, as in `into<Kokkos::Min<double>>(time_step)`. It stands
/// wherever a reducer does.
template <class Reducer, class Data, class Layout>
auto into(const Array<Data, Layout>& array) {
  static_assert(detail::is_reducer<Reducer>,
                "wherry::into: name a reducer's type, as in into<Kokkos::Min<double>>(array)");
  static typename Reducer::value_type never_written{};
  return detail::Into<Reducer, Array<Data, Layout>>{Reducer(never_written), array};
}

/// The same for a reducer that has members of its own. Its View is not used.
template <class Reducer, class Data, class Layout>
auto into(const Array<Data, Layout>& array, const Reducer& reducer) {
  return detail::Into<Reducer, Array<Data, Layout>>{reducer, array};
}

}  // namespace wherry
