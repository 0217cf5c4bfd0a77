#pragma once

// The path that parallel_for, parallel_reduce and parallel_scan share. A Pattern supplies:
//   needs_thread_state               whether Kokkos needs its per-thread scratch for it
//   function                         its name, for messages
//   takes<Functor, Args...>          whether the functor takes those and the pattern's own
//   arguments work_when_empty<Functor, Tag>    what an empty policy still has to run
//   pattern(launch, has_work, policy, functor)  the call to Kokkos; never inlined, so that a host
//       kernel's loop has the registers to itself

#include <wherry/launch/detail/placement.hpp>
#include <wherry/launch/detail/policy_traits.hpp>

namespace wherry::detail {

template <class Pattern, class Policy, class Functor, class Exec>
constexpr bool runs_on() {
  using Traits = PolicyTraits<Policy>;
  if constexpr (!Traits::is_teams) {
    return true;
  } else {
    using Member = const typename Kokkos::TeamPolicy<Exec>::member_type&;
    if constexpr (std::is_void_v<typename Traits::tag>) {
      return Pattern::template takes<Functor, Member>;
    } else {
      return Pattern::template takes<Functor, typename Traits::tag, Member>;
    }
  }
}

template <class Exec, class Policy, class Functor, class Pattern>
void dispatch_on(Launch& launch, Space space, const Exec& exec, const Policy& policy,
                 const Functor& bound, const Pattern& pattern) {
  using Traits = PolicyTraits<Policy>;
  const bool has_work = Traits::has_work(launch.label(), policy);
  Traits::check_fit(launch, space, exec, policy, bound);
  const Work work =
      has_work ? Work::kernel : Pattern::template work_when_empty<Functor, typename Traits::tag>;
  launch.run(queue_of(space, exec), work, [&] {
    ExecutionTraits<Exec>::dispatch(launch.label(), [&] {
      pattern(launch, has_work, Traits::on(exec, policy, launch.binding()), bound);
    });
  });
}

/// Old Kokkos can use its OpenMP threads only from the initialising thread, outside their region.
template <class Exec, class Policy, class Functor, class Pattern>
void dispatch_fixed(Launch& launch, const Exec& exec, const Policy& policy, const Functor& bound,
                    const Pattern& pattern) {
  constexpr Space space = ExecutionTraits<Exec>::space;
  if constexpr (compat::openmp_is_tied_to_one_thread && space == Space::openmp) {
    if (compat::openmp_is_out_of_reach<Exec>()) {
      using Traits = PolicyTraits<Policy>;
      if constexpr (std::is_void_v<typename Traits::fixed_exec> && !Traits::is_teams) {
        return dispatch_on(launch, space, PlainHostExec{}, policy, bound, pattern);
      } else if (Pattern::needs_thread_state || has_league<Policy> || Traits::is_teams) {
        launch.refuse(
            "is fixed to Kokkos::OpenMP, which this Kokkos runs only from the thread that "
            "initialised it. Launch it there, or name the space as wherry::Space::openmp with "
            "one of Wherry's policies.");
      }
    }
  }
  dispatch_on(launch, space, exec, policy, bound, pattern);
}

template <class Where, class Policy, class Functor, class Pattern>
void dispatch(const Where& where, const Label& label, const Policy& policy, const Functor& functor,
              const Pattern& pattern) {
  static_assert(std::is_copy_constructible_v<Functor>, "wherry: a functor must be copyable");
  using PolicyExec = typename PolicyTraits<Policy>::fixed_exec;
  using Exec = FixedExec<Where, PolicyExec, Functor>;

  Launch launch(label, pattern.function);
  const Functor bound = launch.binding().discover(functor);
  if constexpr (!std::is_void_v<PolicyExec>) {
    const Exec& exec = policy.space();
    require_policy_agrees(launch, where, exec);
    dispatch_fixed(launch, exec, policy, bound, pattern);
  } else if constexpr (!std::is_void_v<Exec>) {
    dispatch_fixed(launch, fixed_instance<Exec>(launch, where), policy, bound, pattern);
  } else {
    // Without a `where`, a plain Kokkos team functor for the default space is fine.
    static_assert(
        runs_on<Pattern, Policy, Functor, Kokkos::DefaultExecutionSpace>() &&
            (std::is_same_v<Where, Anywhere> || runs_on<Pattern, Policy, Functor, PlainHostExec>()),
        "wherry: with a run-time space, a team functor must template operator() on the "
        "member type, so a team lambda needs an instance or a Kokkos policy");
    on_chosen_space<Functor>(launch, where, [&](Space space, const auto& exec) {
      if constexpr (runs_on<Pattern, Policy, Functor, std::decay_t<decltype(exec)>>()) {
        dispatch_on(launch, space, exec, policy, bound, pattern);
      } else {
        refuse_team_member(launch, space);
      }
    });
  }
}

}  // namespace wherry::detail
