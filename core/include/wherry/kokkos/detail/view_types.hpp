#pragma once

// The types that go with a `wherry::kokkos::View`, which are Kokkos's own under the other name.

#include <wherry/launch/detail/results.hpp>
#include <wherry/memory/detail/view_handle.hpp>
#include <wherry/space/detail/kokkos_internals.hpp>

namespace wherry::kokkos {

template <class Data, class... Properties>
class View;

}  // namespace wherry::kokkos

namespace wherry::detail {

template <class T>
inline constexpr bool is_renamed_view = false;
template <class Data, class... Properties>
inline constexpr bool is_renamed_view<kokkos::View<Data, Properties...>> = true;

/// As a result, or as that of a reducer, it is pinned.
template <class Data, class... Properties>
inline constexpr bool is_view<kokkos::View<Data, Properties...>> = true;

template <class T>
struct Twins {
  using real = T;
  using renamed = T;
};
template <class Data, class... Properties>
struct Twins<Kokkos::View<Data, Properties...>> {
  using real = Kokkos::View<Data, Properties...>;
  using renamed = kokkos::View<Data, Properties...>;
};
template <class Data, class... Properties>
struct Twins<kokkos::View<Data, Properties...>> : Twins<Kokkos::View<Data, Properties...>> {};

/// Any other type stays as it is.
template <class T>
using Real = typename Twins<T>::real;
template <class T>
using Renamed = typename Twins<T>::renamed;

/// Kokkos 5 has only the new name, and Kokkos 3 only the old.
template <class View, class = void>
struct HostMirrorOf {
  using type = typename View::HostMirror;
};
template <class View>
struct HostMirrorOf<View, std::void_t<typename View::host_mirror_type>> {
  using type = typename View::host_mirror_type;
};

/// A number that can also be called, as `View::rank` is.
template <std::size_t number>
struct Constant : std::integral_constant<std::size_t, number> {
  KOKKOS_FUNCTION constexpr operator std::size_t() const noexcept { return number; }
  KOKKOS_FUNCTION constexpr std::size_t operator()() const noexcept { return number; }
};

template <class T>
inline constexpr bool is_scratch_space = false;
template <class Exec>
inline constexpr bool is_scratch_space<Kokkos::ScratchMemorySpace<Exec>> = true;

template <class MemorySpace, class Space = MemorySpaceTraits<MemorySpace>>
inline constexpr Home home_of = !Space::known                     ? Home::unknown
                                : Space::memory == Memory::host   ? Home::host
                                : Space::memory == Memory::device ? Home::device
                                                                  : Home::both;

/// Whether a View of the one data type can be given the value of one of the other.
template <class To, class From>
inline constexpr bool takes_data_of =
    static_cast<int>(To::rank) == static_cast<int>(From::rank) &&
    (std::is_same_v<typename To::value_type, typename From::value_type> ||
     std::is_same_v<typename To::value_type, const typename From::value_type>);

/// Otherwise Kokkos makes the elements and ends them, where they stay.
template <class Element>
inline constexpr bool moves_as_bytes =
    std::is_trivially_destructible_v<Element> && !std::is_polymorphic_v<Element>;

/// Counts default constructions, to see whether a type has a View inside.
inline thread_local unsigned empty_views_made = 0;

template <class Element>
bool holds_views() {
  if constexpr (std::is_trivially_destructible_v<Element> ||
                !std::is_default_constructible_v<Element>) {
    return false;
  } else {
    static const bool found = [] {
      const unsigned before = empty_views_made;
      [[maybe_unused]] const auto element = std::make_unique<Element>();
      return empty_views_made != before;
    }();
    return found;
  }
}

/// The library's own way into a View.
struct ViewAccess {
  template <class View>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& handle(const View& view) {
    return view.handle_;
  }
  template <class View>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& mapping(const View& view) {
    return view.mapping_;
  }
  template <class View>
  static const Demand& demand(const View& /*view*/) {
    return View::demand();
  }

  /// A real View of the same shape, which owns nothing.
  template <class View>
  KOKKOS_FUNCTION static Real<View> at(const View& view, void* data) {
    return view.real_view_at(static_cast<typename View::pointer_type>(data));
  }
};

template <class Data, class... Properties>
struct SourceTraits<kokkos::View<Data, Properties...>>
    : ViewFacts<Kokkos::ViewTraits<Data, Properties...>> {
  static SourceRef open(const kokkos::View<Data, Properties...>& view) {
    return open_view(ViewAccess::handle(view), ViewAccess::mapping(view).lengths(),
                     ViewAccess::demand(view));
  }
};

}  // namespace wherry::detail
