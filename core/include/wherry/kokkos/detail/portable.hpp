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
using Corner = decltype(std::declval<Policy>().m_lower);

template <class Policy>
struct PolicyTraits<Portable<Policy>> : OwnPolicy {
  using AsGiven = PolicyTraits<Policy>;
  using Own = typename Policy::execution_space;
  using tag = typename AsGiven::tag;
  using indices = typename AsGiven::indices;
  using index = typename Policy::index_type;

  static constexpr bool is_teams = has_league<Policy>;
  static constexpr bool has_corners = is_valid<Corner, Policy>;
  static constexpr bool is_linear = is_valid<RangeBegin, Policy>;

  static constexpr bool is_dynamic =
      std::is_same_v<typename Policy::schedule_type::type, Kokkos::Dynamic>;
  static constexpr int rank = [] {
    if constexpr (has_corners) {
      return static_cast<int>(Policy::rank);
    } else {
      return 1;
    }
  }();

  /// Wherry's own loops on a device take no bounds on their registers.
  static constexpr bool is_unbounded =
      Policy::launch_bounds::maxTperB == 0 && Policy::launch_bounds::minBperSM == 0;
  static constexpr bool is_box = has_corners && is_unbounded;
  static constexpr bool is_range = is_linear && is_unbounded;

  static constexpr bool has_host_loop = has_corners || is_linear;

  static Interval interval(const Portable<Policy>& policy, [[maybe_unused]] int d) {
    const Policy& given = policy.given;
    if constexpr (has_corners) {
      const bool has_tiles =
          !ExecutionTraits<Own>::is_device && compat::has_tiles_of_its_own(given);
      return {given.m_lower[d], given.m_upper[d], has_tiles ? given.m_tile[d] : 0};
    } else {
      return {static_cast<std::int64_t>(given.begin()), static_cast<std::int64_t>(given.end()),
              static_cast<std::int64_t>(given.chunk_size())};
    }
  }

  static bool has_work(const Label& label, const Portable<Policy>& policy) {
    return AsGiven::has_work(label, policy.given);
  }

  static auto bounds(const Portable<Policy>& policy) {
    if constexpr (has_corners) {
      return box_of(policy.given, std::make_index_sequence<Policy::rank>{});
    } else if constexpr (is_linear) {
      return TaggedRange<tag>(policy.given.begin(), policy.given.end());
    } else {
      return TaggedRange<tag>(0, policy.given.league_size());
    }
  }

  /// A stated order of iteration wins over the layout of the data.
  static bool runs_along_last_index(const Portable<Policy>& /*policy*/,
                                    [[maybe_unused]] const SlotList& slots, bool /*is_device*/,
                                    [[maybe_unused]] double least = 0) {
    if constexpr (has_corners) {
      const bool is_right =
          static_cast<int>(Policy::inner_direction) == static_cast<int>(Kokkos::Iterate::Right);
      const bool is_stated = Policy::iteration_pattern::inner_direction != Kokkos::Iterate::Default;
      return is_stated ? is_right : slots.favours_last_index(is_right, least);
    } else {
      return false;
    }
  }

  static double points(const Portable<Policy>& policy) {
    return PolicyTraits<decltype(bounds(policy))>::points(bounds(policy));
  }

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
  static decltype(auto) on([[maybe_unused]] const Exec& exec, const Portable<Policy>& policy,
                           [[maybe_unused]] const SlotList& slots) {
    if constexpr (ExecutionTraits<Exec>::is_device && is_range) {
      return KokkosRange<tag, Exec, index>(exec, policy.given.begin(), policy.given.end());
    } else if constexpr (std::is_same_v<Exec, Own>) {
      return (policy.given);
    } else if constexpr (is_teams) {
      return PolicyTraits<TaggedTeams<tag>>::on(exec, teams_of(policy.given), slots);
    } else if constexpr (has_corners) {
      using There = typename PolicyParts<Policy>::template On<Exec>;
      return There(exec, policy.given.m_lower, policy.given.m_upper);
    } else {
      using There = typename PolicyParts<Policy>::template On<Exec>;
      return There(exec, policy.given.begin(), policy.given.end());
    }
  }

 private:
  template <std::size_t... d>
  static TaggedMDRange<sizeof...(d), tag> box_of(const Policy& box,
                                                 std::index_sequence<d...> /*dimensions*/) {
    return {{box.m_lower[d]...}, {box.m_upper[d]...}};
  }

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
