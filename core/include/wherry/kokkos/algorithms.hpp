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

template <class... Arguments, detail::IfAnyRenamed<Arguments...> = 0>
void sort(const Arguments&... arguments) {
  const auto call = [](const auto&... real) { detail::in_kokkos::call_sort(real...); };
  detail::with_real_views("sort", call, arguments...);
}

template <class... Arguments, detail::IfAnyRenamed<Arguments...> = 0>
void fill_random(const Arguments&... arguments) {
  const auto call = [](const auto&... real) { detail::in_kokkos::call_fill_random(real...); };
  detail::with_real_views("fill_random", call, arguments...);
}

/// It pins its keys.
template <class Keys, class Operation, class Where = typename Keys::device_type,
          class Size = typename Keys::memory_space::size_type>
class BinSort : public Kokkos::BinSort<detail::Real<Keys>, Operation, Where, Size> {
  using Base = Kokkos::BinSort<detail::Real<Keys>, Operation, Where, Size>;

 public:
  using offset_type = detail::Renamed<typename Base::offset_type>;
  using bin_count_type = detail::Renamed<typename Base::bin_count_type>;

  BinSort() = default;
  template <class First, class Second, class... Rest>
  BinSort(const First& first, const Second& second, const Rest&... rest)
      : Base(detail::kept(first), detail::kept(second), rest...) {}

  template <class... Arguments>
  void sort(const Arguments&... arguments) const {
    const Base& base = *this;
    detail::with_real_views(
        "sort", [&](const auto&... real) { base.sort(real...); }, arguments...);
  }

  KOKKOS_FUNCTION offset_type get_permute_vector() const { return Base::get_permute_vector(); }
  KOKKOS_FUNCTION offset_type get_bin_offsets() const { return Base::get_bin_offsets(); }
  KOKKOS_FUNCTION bin_count_type get_bin_count() const { return Base::get_bin_count(); }
};

namespace Experimental {

/// It pins the View that it is made from.
template <class... Parameters>
class ScatterView : public Kokkos::Experimental::ScatterView<Parameters...> {
  using Base = Kokkos::Experimental::ScatterView<Parameters...>;

 public:
  ScatterView() = default;
  template <class First, class... Rest>
  ScatterView(const First& first, const Rest&... rest)
      : Base(detail::kept(first), detail::kept(rest)...) {}

  template <class... Arguments>
  void contribute_into(const Arguments&... arguments) const {
    Base::contribute_into(detail::kept(arguments)...);
  }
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

template <class... Parameters, class... Extent>
void resize(Experimental::ScatterView<Parameters...>& view, const Extent&... extents) {
  view.resize(extents...);
}
template <class... Parameters, class... Extent>
void realloc(Experimental::ScatterView<Parameters...>& view, const Extent&... extents) {
  view.realloc(extents...);
}

template <class Option, class... Parameters, class... Extent>
void resize(const Option& option, Experimental::ScatterView<Parameters...>& view,
            const Extent&... extents) {
  view.resize(option, extents...);
}
template <class Option, class... Parameters, class... Extent>
void realloc(const Option& option, Experimental::ScatterView<Parameters...>& view,
             const Extent&... extents) {
  view.realloc(option, extents...);
}

}  // namespace kokkos

namespace kokkos::Experimental {

template <class... Options, class... Arguments>
auto create_scatter_view(const Arguments&... arguments) {
  const auto real =
      Kokkos::Experimental::create_scatter_view<Options...>(detail::kept(arguments)...);
  return detail::Renamed<std::remove_const_t<decltype(real)>>(real);
}

template <class Destination, class Scatter>
void contribute(const Destination& destination, const Scatter& scatter) {
  scatter.contribute_into(detail::kept(destination));
}
template <class Exec, class Destination, class Scatter>
void contribute(const Exec& exec, const Destination& destination, const Scatter& scatter) {
  scatter.contribute_into(exec, detail::kept(destination));
}

}  // namespace kokkos::Experimental
}  // namespace wherry
