#pragma once

// What Wherry needs of Kokkos's Views and policies that has no public name. It is the same from 3.4
// to 5.2.

#include <string>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail::compat {

/// A View's share of its allocation, and what that points to.
using Tracker = Kokkos::Impl::SharedAllocationTracker;
using Record = Kokkos::Impl::SharedAllocationRecord<void, void>;

/// Kokkos stops counting a thread's copies of Views while it copies a functor for a kernel. Such a
/// copy has this bit set in the address of its record.
inline constexpr std::uintptr_t uncounted_bit = 1;

class CountingScope {
 public:
  explicit CountingScope(bool counts) { set(counts); }
  ~CountingScope() { set(counted_); }
  CountingScope(const CountingScope&) = delete;
  CountingScope& operator=(const CountingScope&) = delete;

 private:
  static void set(bool counts) { counts ? Record::tracking_enable() : Record::tracking_disable(); }

  bool counted_ = Record::tracking_enabled() != 0;
};

template <class View>
using DataHandle = typename View::data_handle_type;

/// The same View, with a share of the tracker's allocation.
template <class View>
auto sharing(const Tracker& tracker, const View& view, int /*preferred*/) -> std::enable_if_t<
    std::is_constructible_v<DataHandle<View>, const Tracker&, decltype(view.data())>, View> {
  return View(DataHandle<View>(tracker, view.data()), view.mapping());
}
template <class View>
View sharing(const Tracker& tracker, const View& view, long /*fallback*/) {
  return View(tracker, view.impl_map());
}

template <class TeamPolicy>
bool has_automatic_team_size(const TeamPolicy& policy) {
  return policy.impl_auto_team_size() || policy.team_size() <= 0;
}

template <class MDRangePolicy>
bool has_tiles_of_its_own(const MDRangePolicy& policy) {
  return !policy.impl_tune_tile_size();
}

/// What `view_alloc` and `view_wrap` return.
template <class T>
inline constexpr bool is_view_properties = false;
template <class... Properties>
inline constexpr bool is_view_properties<Kokkos::Impl::ViewCtorProp<Properties...>> = true;

template <class Properties>
std::string label_among([[maybe_unused]] const Properties& properties) {
  if constexpr (Properties::has_label) {
    return static_cast<const Kokkos::Impl::ViewCtorProp<void, std::string>&>(properties).value;
  } else {
    return {};
  }
}

}  // namespace wherry::detail::compat
