#pragma once

// Turns each form of policy into Kokkos's, for one execution space instance.

#include <algorithm>
#include <array>
#include <limits>
#include <wherry/launch/detail/functor_hooks.hpp>
#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/launch/policies.hpp>
#include <wherry/space/detail/execution_spaces.hpp>
#include <wherry/space/detail/kokkos_internals.hpp>

namespace wherry::detail {

/// The hint keeps a functor with many accessors on the fast launch path.
template <template <class...> class Policy, class Tag, class Index, class... Properties>
struct WithProperties {
  using type = Policy<Properties..., Kokkos::IndexType<Index>,
                      Kokkos::Experimental::WorkItemProperty::HintLightWeight_t, Tag>;
};
template <template <class...> class Policy, class Index, class... Properties>
struct WithProperties<Policy, void, Index, Properties...> {
  using type = Policy<Properties..., Kokkos::IndexType<Index>,
                      Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
};

template <class Tag, class Exec, class Index = std::int64_t>
using KokkosRange = typename WithProperties<Kokkos::RangePolicy, Tag, Index, Exec>::type;

/// In floating point, since bad bounds are refused only later.
inline double points_between(std::int64_t begin, std::int64_t end) {
  return end > begin ? static_cast<double>(end) - static_cast<double>(begin) : 0;
}

template <std::size_t... d>
Types<decltype(static_cast<void>(d), std::int64_t{})...> indices_for(std::index_sequence<d...>);

/// The arguments that a functor gets for a point of that rank.
template <std::size_t rank>
using IndexTypes = decltype(indices_for(std::make_index_sequence<rank>{}));

/// A team's scratch bytes at each level.
using Scratch = std::array<std::int64_t, 2>;

template <class Exec>
Scratch most_scratch([[maybe_unused]] const Exec& exec) {
  Scratch most{};
  for (const int level : {0, 1}) {
    most[level] = compat::limits_team_scratch ? Kokkos::TeamPolicy<Exec>::scratch_size_max(level)
                                              : std::numeric_limits<std::int64_t>::max();
  }
  if constexpr (ExecutionTraits<Exec>::is_device)
    most[0] = ExecutionTraits<Exec>::max_team_scratch(exec);
  return most;
}

template <class Exec>
void require_scratch(const Launch& launch, Space space, const Exec& exec, const Scratch& wanted) {
  const Scratch most = most_scratch(exec);
  for (const int level : {0, 1}) {
    if (wanted[level] > most[level])
      refuse_scratch(launch, space, level, wanted[level], most[level]);
  }
}

/// One dimension of a policy. `tile` is a range's chunk size, and 0 for a box that has no tiles.
struct Interval {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t tile;
};

template <class Traits, class Policy>
double points_in(const Policy& policy) {
  double product = 1;
  for (int d = 0; d < Traits::rank; ++d) {
    const Interval interval = Traits::interval(policy, d);
    product *= points_between(interval.begin, interval.end);
  }
  return product;
}

/// Whether neighbouring points of a box are going to differ in their last index.
template <class Traits, class Policy>
bool last_index_is_fastest([[maybe_unused]] const Policy& policy,
                           [[maybe_unused]] const SlotList& slots,
                           [[maybe_unused]] bool is_device) {
  if constexpr (Traits::rank > 1) {
    // A small table beside flat arrays says nothing of their order.
    return Traits::runs_along_last_index(policy, slots, is_device, Traits::points(policy) / 2);
  } else {
    return false;
  }
}

struct OwnPolicy {
  using fixed_exec = void;
  static constexpr bool is_teams = false;
  static constexpr bool is_dynamic = false;

  /// Whether Wherry's own loops run it there. If so, it has a `rank` and each `interval`.
  static constexpr bool has_host_loop = false;
  static constexpr bool has_device_loop = false;

  /// The type that its functor is given.
  using index = std::int64_t;

  /// Whether neighbouring points of a box should differ in their last index, or else in their
  /// first. Where no data of `least` elements tells, they do as in Kokkos.
  template <class Policy>
  static bool runs_along_last_index(const Policy& /*policy*/, const SlotList& slots, bool is_device,
                                    double least) {
    return slots.favours_last_index(!is_device, least);
  }

  /// Throws if the space cannot run the policy. Comes before any data moves.
  template <class Exec, class Policy, class Functor>
  static void check_fit(const Launch& /*launch*/, Space /*space*/, const Exec& /*exec*/,
                        const Policy& /*policy*/, const Functor& /*functor*/) {}

  /// The same as a question, which also corrects the load.
  template <class Exec, class Policy, class Functor>
  static bool fits(const Exec& /*exec*/, const Policy& /*policy*/, const Functor& /*functor*/,
                   Load& /*load*/) {
    return true;
  }
};

template <class Policy, class = void>
struct PolicyTraits {
  static_assert(never<Policy>,
                "wherry: a policy is a count, a Range, an MDRange, Teams or a Kokkos policy");
};

template <class Tag>
struct PolicyTraits<TaggedRange<Tag>> : OwnPolicy {
  using tag = Tag;
  using indices = IndexTypes<1>;
  static constexpr bool has_device_loop = true;
  static constexpr int rank = 1;

  static Interval interval(const TaggedRange<Tag>& range, int /*d*/) {
    return {range.begin, range.end, 0};
  }
  static bool has_work(const Label& label, const TaggedRange<Tag>& range) {
    if (0 <= range.begin && range.begin < range.end) return true;
    return has_iterations(label, &range.begin, &range.end, 1);
  }
  static double points(const TaggedRange<Tag>& range) {
    return points_between(range.begin, range.end);
  }
  template <class Exec>
  static auto on(const Exec& exec, const TaggedRange<Tag>& range) {
    return KokkosRange<Tag, Exec>(exec, range.begin, range.end);
  }
};

template <int N, class Tag>
struct PolicyTraits<TaggedMDRange<N, Tag>> : OwnPolicy {
  using tag = Tag;
  using indices = IndexTypes<N>;
  static constexpr bool has_host_loop = N > 1;
  static constexpr bool has_device_loop = true;
  static constexpr int rank = N;

  static Interval interval(const TaggedMDRange<N, Tag>& range, int d) {
    return {range.lower[d], range.upper[d], 0};
  }
  static bool has_work(const Label& label, const TaggedMDRange<N, Tag>& range) {
    return has_iterations(label, range.lower.data(), range.upper.data(), N);
  }
  static double points(const TaggedMDRange<N, Tag>& range) {
    return points_in<PolicyTraits>(range);
  }
  template <class Exec>
  static auto on(const Exec& exec, const TaggedMDRange<1, Tag>& range) {
    return KokkosRange<Tag, Exec>(exec, range.lower[0], range.upper[0]);
  }
};

template <class Tag>
struct PolicyTraits<TaggedTeams<Tag>> : OwnPolicy {
  using tag = Tag;
  using indices = Types<const typename Kokkos::TeamPolicy<PlainHostExec>::member_type&>;
  static constexpr bool is_teams = true;
  template <class Exec>
  using Policy = typename WithProperties<Kokkos::TeamPolicy, Tag, std::int64_t, Exec>::type;

  static bool has_work(const Label& label, const TaggedTeams<Tag>& teams) {
    return has_iterations(label, teams.shape);
  }

  static double points(const TaggedTeams<Tag>& teams) {
    return points_between(0, teams.shape.league);
  }

  template <class Exec, class Functor>
  static void check_fit(const Launch& launch, Space space, const Exec& exec,
                        const TaggedTeams<Tag>& teams, const Functor& functor) {
    const TeamShape& shape = teams.shape;
    require_scratch(launch, space, exec, scratch_of(shape, functor));
    if (!shape.size) return;
    const int most = largest_size(exec, shape, functor);
    if (*shape.size > most) refuse_team_size(launch, space, *shape.size, most);
  }

  template <class Exec, class Functor>
  static bool fits(const Exec& exec, const TaggedTeams<Tag>& teams, const Functor& functor,
                   Load& load) {
    const TeamShape& shape = teams.shape;
    constexpr bool is_device = ExecutionTraits<Exec>::is_device;
    load.lanes = static_cast<double>(shape.size.value_or(is_device ? usual_device_team : 1));
    if (is_device) load.lanes *= vector_length<Exec>(shape);
    const Scratch wanted = scratch_of(shape, functor);
    const Scratch most = most_scratch(exec);
    return wanted[0] <= most[0] && wanted[1] <= most[1] &&
           (!shape.size || *shape.size <= largest_size(exec, shape, functor));
  }

  template <class Exec>
  static auto on(const Exec& exec, const TaggedTeams<Tag>& teams) {
    const TeamShape& shape = teams.shape;
    const auto league = static_cast<int>(shape.league);
    const int vector = vector_length<Exec>(shape);
    Policy<Exec> policy = shape.size
                              ? Policy<Exec>(exec, league, static_cast<int>(*shape.size), vector)
                              : Policy<Exec>(exec, league, Kokkos::AUTO, vector);
    for (int level = 0; level < 2; ++level) {
      policy.set_scratch_size(level,
                              Kokkos::PerTeam(static_cast<int>(shape.scratch_per_team[level])),
                              Kokkos::PerThread(static_cast<int>(shape.scratch_per_thread[level])));
    }
    return policy;
  }

 private:
  static constexpr std::int64_t usual_device_team = 128;

  template <class Functor>
  static Scratch scratch_of(const TeamShape& shape, const Functor& functor) {
    const std::int64_t size = shape.size.value_or(1);
    const auto own = static_cast<std::int64_t>(own_team_scratch(functor, static_cast<int>(size)));
    return {shape.scratch_per_team[0] + size * shape.scratch_per_thread[0] + own,
            shape.scratch_per_team[1] + size * shape.scratch_per_thread[1]};
  }

  template <class Exec, class Functor>
  static int largest_size([[maybe_unused]] const Exec& exec,
                          [[maybe_unused]] const TeamShape& shape,
                          [[maybe_unused]] const Functor& functor) {
    if constexpr (ExecutionTraits<Exec>::is_device) {
      // Kokkos applies the kernel's own limit, which only it can see, and throws.
      return ExecutionTraits<Exec>::max_team_threads / vector_length<Exec>(shape);
    } else {
      return Policy<Exec>(exec, 1, Kokkos::AUTO).team_size_max(functor, Kokkos::ParallelForTag{});
    }
  }

  /// A vector length is a hint that no result depends on, so one too long is shortened.
  template <class Exec>
  static int vector_length(const TeamShape& shape) {
    return static_cast<int>(
        std::min<std::int64_t>(shape.vector.value_or(1), Policy<Exec>::vector_length_max()));
  }
};

template <class Policy, class = void>
inline constexpr bool has_league = false;
template <class Policy>
inline constexpr bool
    has_league<Policy, std::void_t<decltype(std::declval<Policy>().league_size())>> = true;

template <class Policy>
auto iterates(const Policy& policy, int /*preferred*/) -> decltype(policy.begin() < policy.end()) {
  return policy.begin() < policy.end();
}
template <class Policy>
auto iterates(const Policy& policy, int /*preferred*/) -> decltype(policy.league_size() > 0) {
  return policy.league_size() > 0;
}
template <class Policy>
auto iterates(const Policy& policy, int /*preferred*/) -> decltype(policy.m_lower[0] < 0) {
  for (int d = 0; d < static_cast<int>(Policy::rank); ++d) {
    if (policy.m_lower[d] >= policy.m_upper[d]) return false;
  }
  return true;
}
template <class Policy>
bool iterates(const Policy& /*policy*/, long /*fallback*/) {
  return true;
}

template <class Policy>
auto indices_of(const Policy& policy, int /*preferred*/) -> Types<decltype(policy.begin())>;
template <class Policy, class = decltype(std::declval<Policy>().m_lower)>
IndexTypes<Policy::rank> indices_of(const Policy& /*policy*/, int /*preferred*/);
template <class Policy, std::enable_if_t<has_league<Policy>, int> = 0>
Types<const typename Policy::member_type&> indices_of(const Policy& /*policy*/, int /*preferred*/);
template <class Policy>
void indices_of(const Policy& /*policy*/, long /*fallback*/);

template <class Policy>
using Corner = decltype(std::declval<Policy>().m_lower);
template <class Policy>
using RangeBegin = decltype(std::declval<Policy>().begin());

template <class Policy>
struct PolicyTraits<Policy, std::enable_if_t<Kokkos::is_execution_policy<Policy>::value>>
    : OwnPolicy {
  using fixed_exec = typename Policy::execution_space;
  using tag = typename Policy::work_tag;
  using indices = decltype(indices_of(std::declval<const Policy&>(), 0));
  using index = typename Policy::index_type;

  static constexpr bool has_corners = is_valid<Corner, Policy>;
  static constexpr bool is_box_or_range = has_corners || is_valid<RangeBegin, Policy>;
  static constexpr int rank = [] {
    if constexpr (has_corners) {
      return static_cast<int>(Policy::rank);
    } else {
      return 1;
    }
  }();

  /// Wherry's own loops take no bounds on their registers.
  static constexpr bool has_device_loop = is_box_or_range && Policy::launch_bounds::maxTperB == 0 &&
                                          Policy::launch_bounds::minBperSM == 0;

  static Interval interval(const Policy& policy, [[maybe_unused]] int d) {
    if constexpr (has_corners) {
      const bool has_tiles =
          !ExecutionTraits<fixed_exec>::is_device && compat::has_tiles_of_its_own(policy);
      return {policy.m_lower[d], policy.m_upper[d], has_tiles ? policy.m_tile[d] : 0};
    } else {
      return {static_cast<std::int64_t>(policy.begin()), static_cast<std::int64_t>(policy.end()),
              static_cast<std::int64_t>(policy.chunk_size())};
    }
  }

  static double points(const Policy& policy) {
    if constexpr (is_box_or_range) {
      return points_in<PolicyTraits>(policy);
    } else {
      return points_between(0, policy.league_size());
    }
  }

  /// A stated order of iteration wins over the layout of the data.
  template <class Given>
  static bool runs_along_last_index(const Given& /*policy*/, const SlotList& slots,
                                    bool /*is_device*/, double least) {
    const bool is_right =
        static_cast<int>(Policy::inner_direction) == static_cast<int>(Kokkos::Iterate::Right);
    const bool is_stated = Policy::iteration_pattern::inner_direction != Kokkos::Iterate::Default;
    return is_stated ? is_right : slots.favours_last_index(is_right, least);
  }

  template <class Functor>
  static void check_fit([[maybe_unused]] const Launch& launch, [[maybe_unused]] Space space,
                        [[maybe_unused]] const fixed_exec& exec,
                        [[maybe_unused]] const Policy& policy,
                        [[maybe_unused]] const Functor& functor) {
    if constexpr (has_league<Policy>) {
      const int size = std::max<int>(policy.team_size(), 1);
      const std::size_t near = policy.scratch_size(0, size) + own_team_scratch(functor, size);
      require_scratch(launch, space, exec,
                      {static_cast<std::int64_t>(near),
                       static_cast<std::int64_t>(policy.scratch_size(1, size))});
    }
  }

  static bool has_work(const Label& /*label*/, const Policy& policy) { return iterates(policy, 0); }
  static const Policy& on(const fixed_exec& /*exec*/, const Policy& policy) { return policy; }
};

/// A count stands for a range.
template <class Policy>
decltype(auto) as_policy(const Policy& policy) {
  if constexpr (std::is_constructible_v<AnyInteger, Policy> && !std::is_class_v<Policy>) {
    return Range{0, policy};
  } else {
    return policy;
  }
}

}  // namespace wherry::detail
