#pragma once

// Kokkos's algorithms and containers that take a View. They run in the View's own memory space.

#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <wherry/kokkos/detail/lent.hpp>

namespace wherry {
namespace detail {

/// For a container that keeps it, a renamed View is pinned.
template <class T>
decltype(auto) kept(const T& argument) {
  if constexpr (is_renamed_view<T>) {
    return Real<T>(argument);
  } else {
    return argument;
  }
}

}  // namespace detail

namespace kokkos {

/// @addtogroup kokkos
/// @{

/// Sorts a View, as `Kokkos::sort` does, in the View's own memory space.
/// @param arguments The arguments of `Kokkos::sort`. At least one is a wherry::kokkos::View.
/// @par Example
/// @snippet kokkos_test.cpp sort
template <class... Arguments, detail::IfAnyRenamed<Arguments...> = 0>
void sort(const Arguments&... arguments) {
  const auto call = [](const auto&... real) { detail::in_kokkos::call_sort(real...); };
  detail::with_real_views("sort", call, arguments...);
}

/// Fills a View with random numbers, as `Kokkos::fill_random` does, in its own memory space.
///
/// Include `<Kokkos_Random.hpp>` for the pools.
/// @param arguments The arguments of `Kokkos::fill_random`. At least one is a wherry::kokkos::View.
/// @par Example
/// @snippet kokkos_test.cpp sort
template <class... Arguments, detail::IfAnyRenamed<Arguments...> = 0>
void fill_random(const Arguments&... arguments) {
  const auto call = [](const auto&... real) { detail::in_kokkos::call_fill_random(real...); };
  detail::with_real_views("fill_random", call, arguments...);
}

/// `Kokkos::BinSort` for keys in a wherry::kokkos::View. It pins the keys.
///
/// The template parameters, and the members that are not listed here, are Kokkos's.
/// @par Example
/// @snippet kokkos_test.cpp BinSort
template <class Keys, class Operation, class Where = typename Keys::device_type,
          class Size = typename Keys::memory_space::size_type>
class BinSort : public Kokkos::BinSort<detail::Real<Keys>, Operation, Where, Size> {
  using Base = Kokkos::BinSort<detail::Real<Keys>, Operation, Where, Size>;

 public:
  /// @{

  /// The type that Kokkos has under this name, as a wherry::kokkos::View.
  using offset_type = detail::Renamed<typename Base::offset_type>;
  using bin_count_type = detail::Renamed<typename Base::bin_count_type>;
  /// @}

  /// Makes a sorter with no keys.
  BinSort() = default;
  /// Takes the arguments of a constructor of `Kokkos::BinSort`, and pins the keys.
  template <class First, class Second, class... Rest>
  BinSort(const First& first, const Second& second, const Rest&... rest)
      : Base(detail::kept(first), detail::kept(second), rest...) {}

  /// Puts a View into the order of the keys. It takes the arguments of `Kokkos::BinSort::sort`.
  template <class... Arguments>
  void sort(const Arguments&... arguments) const {
    const Base& base = *this;
    detail::with_real_views(
        "sort", [&](const auto&... real) { base.sort(real...); }, arguments...);
  }

  /// Returns the permutation that sorts the keys.
  KOKKOS_FUNCTION offset_type get_permute_vector() const { return Base::get_permute_vector(); }
  /// Returns the position at which each bin starts.
  KOKKOS_FUNCTION offset_type get_bin_offsets() const { return Base::get_bin_offsets(); }
  /// Returns the number of keys in each bin.
  KOKKOS_FUNCTION bin_count_type get_bin_count() const { return Base::get_bin_count(); }
};

/// @}

namespace Experimental {

/// `Kokkos::Experimental::ScatterView` for a wherry::kokkos::View. It pins that View.
///
/// The template parameters, and the members that are not listed here, are Kokkos's.
/// @ingroup kokkos
/// @par Example
/// @snippet kokkos_test.cpp ScatterView
template <class... Parameters>
class ScatterView : public Kokkos::Experimental::ScatterView<Parameters...> {
  using Base = Kokkos::Experimental::ScatterView<Parameters...>;

 public:
  /// Makes a ScatterView with no data.
  ScatterView() = default;
  /// Takes the arguments of a constructor of Kokkos's class, and pins any View among them.
  template <class First, class... Rest>
  ScatterView(const First& first, const Rest&... rest)
      : Base(detail::kept(first), detail::kept(rest)...) {}

  /// Combines the contributions into a View, as in Kokkos, and pins that View.
  template <class... Arguments>
  void contribute_into(const Arguments&... arguments) const {
    Base::contribute_into(detail::kept(arguments)...);
  }
  /// Resets the contributions, except those that are stored in the given View, as in Kokkos.
  template <class... Arguments>
  void reset_except(const Arguments&... arguments) {
    Base::reset_except(detail::kept(arguments)...);
  }
};

}  // namespace Experimental
}  // namespace kokkos

template <class... Parameters>
struct detail::Twins<Kokkos::Experimental::ScatterView<Parameters...>> {
  using real = Kokkos::Experimental::ScatterView<Parameters...>;
  using renamed = kokkos::Experimental::ScatterView<Parameters...>;
};

namespace detail {
template <class... Parameters>
inline constexpr bool is_renamed<kokkos::Experimental::ScatterView<Parameters...>> = true;
}  // namespace detail

namespace kokkos {

/// @addtogroup kokkos
/// @{

/// Resizes a ScatterView, as its own `resize` does.
template <class... Parameters, class... Extent>
void resize(Experimental::ScatterView<Parameters...>& view, const Extent&... extents) {
  view.resize(extents...);
}
/// Reallocates a ScatterView, as its own `realloc` does.
template <class... Parameters, class... Extent>
void realloc(Experimental::ScatterView<Parameters...>& view, const Extent&... extents) {
  view.realloc(extents...);
}

/// Resizes a ScatterView with an option such as `WithoutInitializing`, if Kokkos supports that.
template <class Option, class... Parameters, class... Extent>
void resize(const Option& option, Experimental::ScatterView<Parameters...>& view,
            const Extent&... extents) {
  view.resize(option, extents...);
}
/// Reallocates a ScatterView with an option such as `WithoutInitializing`, if Kokkos supports that.
template <class Option, class... Parameters, class... Extent>
void realloc(const Option& option, Experimental::ScatterView<Parameters...>& view,
             const Extent&... extents) {
  view.realloc(option, extents...);
}

/// @}

}  // namespace kokkos

namespace kokkos::Experimental {

/// @addtogroup kokkos
/// @{

/// Returns a ScatterView for a View, and pins that View.
/// @tparam Options The optional operation, duplication and contribution types, as in Kokkos.
/// @param arguments The arguments of `Kokkos::Experimental::create_scatter_view`.
/// @par Example
/// @snippet kokkos_test.cpp ScatterView
template <class... Options, class... Arguments>
auto create_scatter_view(const Arguments&... arguments) {
  const auto real =
      Kokkos::Experimental::create_scatter_view<Options...>(detail::kept(arguments)...);
  return detail::Renamed<std::remove_const_t<decltype(real)>>(real);
}

/// Combines the contributions in a ScatterView into a View.
/// @param destination The View that receives them. It is pinned.
/// @param scatter The ScatterView.
/// @par Example
/// @snippet kokkos_test.cpp ScatterView
template <class Destination, class Scatter>
void contribute(const Destination& destination, const Scatter& scatter) {
  scatter.contribute_into(detail::kept(destination));
}
/// Combines the contributions into a View, on the execution space instance `exec`.
template <class Exec, class Destination, class Scatter>
void contribute(const Exec& exec, const Destination& destination, const Scatter& scatter) {
  scatter.contribute_into(exec, detail::kept(destination));
}

/// @}

}  // namespace kokkos::Experimental
}  // namespace wherry
