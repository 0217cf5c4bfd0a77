#pragma once

#include <tuple>
#include <wherry/launch/detail/placement.hpp>
#include <wherry/memory/accessors.hpp>

namespace wherry {
namespace detail {

/// The accessor, and the real View, that `with_views` makes of an accessor on `Exec`.
template <class Exec, class Given>
struct RealView;

template <class Exec, Access access, class Data, class... Properties>
struct RealView<Exec, Accessor<access, Data, Properties...>> {
  using Layout = std::conditional_t<(Kokkos::is_array_layout<Properties>::value || ...),
                                    LayoutAmong<Properties...>, typename Exec::array_layout>;
  using Bound = Accessor<access, Data, Layout>;
  using type = std::conditional_t<
      (is_atomic_trait<Properties> || ...),
      Kokkos::View<typename Bound::data_type, Layout, typename Exec::device_type,
                   Kokkos::MemoryTraits<Kokkos::Atomic>>,
      Kokkos::View<typename Bound::data_type, Layout, typename Exec::device_type>>;

  static type of(const Bound& bound) { return type(bound.data(), bound.view().layout()); }
};

template <class Exec, class... Accessors>
std::tuple<typename RealView<Exec, Accessors>::type...> views_of(
    const typename RealView<Exec, Accessors>::Bound&... bound) {
  return {RealView<Exec, Accessors>::of(bound)...};
}

template <class Exec, class Fn, class... Accessors>
decltype(auto) call_with_views(const Label& label, Launch* survey, Space space, const Exec& exec,
                               Fn& fn, const Accessors&... accessors) {
  Launch launch(label, "with_views");
  if (survey != nullptr) launch.follow(*survey);
  using Bound = std::tuple<typename RealView<Exec, Accessors>::Bound...>;
  const Bound unbound(accessors...);
  const Bound bound = launch.binding().discover(unbound);
  return launch.run(queue_of(space, exec), Work::user_code, [&]() -> decltype(auto) {
    auto views = std::apply(views_of<Exec, Accessors...>, bound);
    return std::apply([&](auto&... each) -> decltype(auto) { return fn(exec, each...); }, views);
  });
}

template <class Fn, class... Accessors>
decltype(auto) choose_and_call(Space where, const Label& label, Fn& fn,
                               const Accessors&... accessors) {
  Launch survey(label, "with_views");
  const std::tuple<Accessors...> given(accessors...);
  [[maybe_unused]] const auto surveyed = survey.binding().discover(given);
  const KernelFacts facts{identity_of<std::decay_t<Fn>>(), KernelFacts::as_many_as_elements,
                          Finish::maybe_on_return};
  return on_chosen_space<Anywhere>(
      survey, where, facts, [&](Space space, const auto& exec) -> decltype(auto) {
        return call_with_views(label, &survey, space, exec, fn, accessors...);
      });
}

}  // namespace detail

/// Returns `fn(exec, views...)`, called with a real View for each accessor. The Views last for the
/// call, and have the space's default layout unless the accessor names one. With a `Space` as
/// `where`, `fn` must be generic.
template <class Where, class Fn, class... Accessors,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
decltype(auto) with_views(const Where& where, const detail::Label& label, Fn&& fn,
                          const Accessors&... accessors) {
  static_assert((detail::is_accessor<Accessors> && ...),
                "wherry::with_views: pass each source through in, inout or overwrite");
  static_assert(!(detail::has_columns<Accessors> || ...),
                "wherry::with_views: an SoA is no one View, so pass each of its columns");
  if constexpr (detail::is_instance<Where>) {
    return detail::call_with_views(label, nullptr, detail::ExecutionTraits<Where>::space, where, fn,
                                   accessors...);
  } else {
    return detail::with_fallback([&]() -> decltype(auto) {
      return detail::choose_and_call(where, label, fn, accessors...);
    });
  }
}

template <class Fn, class... Accessors>
decltype(auto) with_views(const detail::Label& label, Fn&& fn, const Accessors&... accessors) {
  detail::require_host_code(label);  // before Kokkos aborts over the instance
  return wherry::with_views(Kokkos::DefaultExecutionSpace{}, label, fn, accessors...);
}

}  // namespace wherry
