#pragma once

#include <wherry/kokkos/detail/view_types.hpp>
#include <wherry/launch/parallel_scan.hpp>

namespace wherry::detail {

/// A policy of Kokkos's that can be made again for another space.
template <class Policy>
struct Portable {
  const Policy& given;
};

template <class Policy>
struct PolicyParts {
  static constexpr bool names_space = true;  // it is of a kind that Wherry cannot make again
};
template <template <class...> class Policy, class... Properties>
struct PolicyParts<Policy<Properties...>> {
  static constexpr bool names_space = (Kokkos::is_execution_space<Properties>::value || ...);
  template <class Exec>
  using On = Policy<Exec, Properties...>;
};

template <class Policy>
struct PolicyTraits<Portable<Policy>> : PolicyTraits<Policy> {
  using AsGiven = PolicyTraits<Policy>;
  using Own = typename Policy::execution_space;
  using fixed_exec = void;
  using tag = typename AsGiven::tag;

  static constexpr bool is_teams = has_league<Policy>;
  static constexpr bool is_dynamic =
      std::is_same_v<typename Policy::schedule_type::type, Kokkos::Dynamic>;
  static constexpr bool has_host_loop = AsGiven::is_box_or_range;

  static Interval interval(const Portable<Policy>& policy, int d) {
    return AsGiven::interval(policy.given, d);
  }
  static bool has_work(const Label& label, const Portable<Policy>& policy) {
    return AsGiven::has_work(label, policy.given);
  }
  static double points(const Portable<Policy>& policy) { return AsGiven::points(policy.given); }

  template <class Exec, class Functor>
  static void check_fit(const Launch& launch, Space space, const Exec& exec,
                        const Portable<Policy>& policy, const Functor& functor) {
    if constexpr (std::is_same_v<Exec, Own>)
      AsGiven::check_fit(launch, space, exec, policy.given, functor);
  }

  template <class Exec, class Functor>
  static bool fits([[maybe_unused]] const Exec& exec,
                   [[maybe_unused]] const Portable<Policy>& policy,
                   [[maybe_unused]] const Functor& functor, [[maybe_unused]] Load& load) {
    if constexpr (is_teams) {
      const bool does =
          PolicyTraits<TaggedTeams<tag>>::fits(exec, teams_of(policy.given), functor, load);
      return does || std::is_same_v<Exec, Own>;
    } else {
      return true;
    }
  }

  /// Tiles are a hint for the space that they were chosen for, so another has its own.
  template <class Exec>
  static decltype(auto) on([[maybe_unused]] const Exec& exec, const Portable<Policy>& policy) {
    if constexpr (std::is_same_v<Exec, Own>) {
      return (policy.given);
    } else if constexpr (is_teams) {
      return PolicyTraits<TaggedTeams<tag>>::on(exec, teams_of(policy.given));
    } else if constexpr (AsGiven::has_corners) {
      using There = typename PolicyParts<Policy>::template On<Exec>;
      return There(exec, policy.given.m_lower, policy.given.m_upper);
    } else {
      using There = typename PolicyParts<Policy>::template On<Exec>;
      return There(exec, policy.given.begin(), policy.given.end());
    }
  }

 private:
  static TaggedTeams<tag> teams_of(const Policy& given) {
    TaggedTeams<tag> teams(given.league_size());
    if (!compat::has_automatic_team_size(given)) teams.shape.size = given.team_size();
    for (const int level : {0, 1}) {
      const auto per_team = static_cast<std::int64_t>(given.scratch_size(level, 0));
      teams.shape.set_scratch(level, per_team,
                              static_cast<std::int64_t>(given.scratch_size(level, 1)) - per_team);
    }
    return teams;
  }
};

template <class Policy>
inline constexpr bool is_linear<Portable<Policy>> = is_linear<Policy>;

}  // namespace wherry::detail
