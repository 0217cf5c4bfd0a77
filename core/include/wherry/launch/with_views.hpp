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

template <class Where, class Fn, class... Accessors>
struct WithViews {
  using Exec = std::conditional_t<is_instance<Where>, Where, PlainHostExec>;
  using Result =
      std::invoke_result_t<Fn&, const Exec&, typename RealView<Exec, Accessors>::type&...>;

  // NOLINTBEGIN(misc-no-recursion): once at most, if the device has no room
  static Result call(const Where& where, const Label& label, Fn& fn,
                     const Accessors&... accessors) {
    Launch launch(label, "with_views");
    if constexpr (is_instance<Where>) {
      return call_on(launch, where, ExecutionTraits<Where>::space, where, fn, accessors...);
    } else {
      // The accessors that are bound depend on the space, so these only serve to choose it.
      const std::tuple<Accessors...> given(accessors...);
      [[maybe_unused]] const auto found = launch.slots().discover(given);
      const Space space =
          place<Anywhere>(launch, where,
                          {identity_of<std::decay_t<Fn>>(), KernelFacts::as_many_as_elements,
                           Finish::maybe_on_return});
      launch.slots().clear();
      return on_space(space, [&](const auto& exec) -> Result {
        return call_on(launch, where, space, exec, fn, accessors...);
      });
    }
  }

  template <class On>
  static Result call_on(Launch& launch, const Where& where, Space space, const On& exec, Fn& fn,
                        const Accessors&... accessors) {
    using Bound = std::tuple<typename RealView<On, Accessors>::Bound...>;
    const Bound unbound(accessors...);
    const Bound bound = launch.slots().discover(unbound);
    launch.select({});
    while (!launch.lease(queue_of(space, exec), Work::user_code) || !launch.stage()) {
      if (!is_instance<Where> && !launch.is_placed())
        return call(where, launch.label(), fn, accessors...);
    }
    const auto body = [&]() -> Result {
      auto views = std::apply(views_of<On, Accessors...>, bound);
      return std::apply([&](auto&... each) -> Result { return fn(exec, each...); }, views);
    };
    if constexpr (std::is_void_v<Result>) {
      launch.dispatch(body);
      launch.finish();
    } else {
      Result result = launch.dispatch(body);
      launch.finish();
      return result;
    }
  }
  // NOLINTEND(misc-no-recursion)
};

}  // namespace detail

/// @addtogroup launches
/// @{

/// Calls a host function with a `Kokkos::View` for each accessor, on the given space.
///
/// Use it for functors that have View members, and for other libraries. The Views are valid only
/// during the call. They have the space's default layout, unless the accessor states one.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param fn A function that is called as `fn(exec, views...)`. It must queue all its work on the
///   execution space instance `exec`. If `where` is a `Space`, it must be generic.
/// @param accessors The data, each passed through in(), inout() or overwrite().
/// @return What `fn` returns.
/// @throws Error if it is called in the body of a Graph. The errors of parallel_for() apply here
///   too.
/// @par Example
/// @snippet core_test.cpp with_views
template <class Where, class Fn, class... Accessors,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
decltype(auto) with_views(const Where& where, const Label& label, Fn&& fn,
                          const Accessors&... accessors) {
  static_assert((detail::is_accessor<Accessors> && ...),
                "wherry::with_views: pass each source through in, inout or overwrite");
  static_assert(!(detail::has_columns<Accessors> || ...),
                "wherry::with_views: an SoA is no one View, so pass each of its columns");
  return detail::WithViews<Where, std::remove_reference_t<Fn>, Accessors...>::call(where, label, fn,
                                                                                   accessors...);
}

/// Calls a host function with Views on `Kokkos::DefaultExecutionSpace`.
///
/// It is otherwise like the overload above.
template <class Fn, class... Accessors>
decltype(auto) with_views(const Label& label, Fn&& fn, const Accessors&... accessors) {
  detail::require_host_code(label);  // before Kokkos aborts over the instance
  return wherry::with_views(Kokkos::DefaultExecutionSpace{}, label, fn, accessors...);
}

/// @}

}  // namespace wherry
