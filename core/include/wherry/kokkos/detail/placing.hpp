#pragma once

// Where a launch with a policy of Kokkos's runs, if it came through `wherry::kokkos`.

#include <wherry/kokkos/detail/portable.hpp>

namespace wherry::detail {

/// The `where` of such a launch.
struct AsInKokkos {};

template <class T, Home home>
inline constexpr bool is_view_at = false;
template <class Data, class... Properties, Home home>
inline constexpr bool is_view_at<kokkos::View<Data, Properties...>, home> =
    home_of<typename Kokkos::ViewTraits<Data, Properties...>::memory_space> == home;

/// Only nvcc tells what a lambda captures: see `Holds`.
template <class Functor, Home home>
inline constexpr bool captures_view_at = false;
template <template <bool, bool, bool, class, class, class...> class Wrapper, bool a, bool b, bool c,
          class Tag, class Result, class... Parameters, class... Captures, Home home>
inline constexpr bool captures_view_at<Wrapper<a, b, c, Tag, Result(Parameters...), Captures...>,
                                       home> = (is_view_at<std::remove_cv_t<Captures>, home> ||
                                                ...);

template <class Policy, class Functor, class Pattern>
struct Placing<AsInKokkos, Portable<Policy>, Functor, Pattern> {
  using Own = typename Policy::execution_space;
  using OwnTraits = ExecutionTraits<Own>;

  static constexpr Tie tie = [] {
    if constexpr (PolicyParts<Policy>::names_space) {
      return Tie::policy;
    } else if constexpr (!std::is_void_v<typename DeclaredExec<Functor>::type> ||
                         is_device_lambda<Functor>()) {
      return Tie::functor;
    } else if constexpr (single_space) {
      return Tie::build;
    } else {
      return runs_on<Pattern, Portable<Policy>, Functor, PlainHostExec>() ? Tie::none
                                                                          : Tie::team_member;
    }
  }();

  static constexpr bool may_emulate = !single_space;
  static constexpr bool folds_views = true;

  /// With one space and no device, each View is pinned to the host from the start.
  template <class Exec>
  static constexpr bool may_check = !single_space || has_device;

  template <class Fn>
  static void on_instance(Launch& launch, const AsInKokkos& /*where*/,
                          const Portable<Policy>& policy, [[maybe_unused]] const Functor& bound,
                          [[maybe_unused]] const Pattern& pattern, const Fn& fn) {
    const Own& own = policy.given.space();
    const RenamedFacts renamed{OwnTraits::space, tie == Tie::policy || tie == Tie::functor,
                               captures_view_at < Functor,
                               OwnTraits::is_device ? Home::host : Home::device > };
    Space space = OwnTraits::space;
    if (!launch.prepare_renamed(renamed)) {
      if constexpr (tie != Tie::none) {
        space = launch.place_tied(nullptr, space, tie, may_emulate);
      } else {
        const bool has_own_instance = OwnTraits::instance_id(own) != OwnTraits::instance_id(Own{});
        const bool stays =
            with_facts(launch.label(), policy, bound, pattern, [&](const KernelFacts& facts) {
              return launch.place_renamed(has_own_instance, facts, space);
            });
        if (!stays) return on_space(space, [&](const auto& exec) { fn(space, exec); });
      }
    }
    fn(space, own);
  }
};

}  // namespace wherry::detail
