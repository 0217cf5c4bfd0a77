#pragma once

// The path that every launch takes. Its Pattern has these members:
//   function                      the name, for messages
//   combines_values               whether it is a reduction or a scan
//   only_calls_functor            whether it is a parallel_for
//   announce(slots)               adds the memory that is not in the functor
//   stays_on_device<Exec>()       whether nothing has to wait for a device's kernel
//   may_refuse(), refusal(space, exec)
//                                 why a space cannot run it, or nothing
//   takes<Functor, Tag, Member>   whether the functor can be called with that team member
//   work_when_empty<Functor, Tag> what an empty policy still has to run
//   operator()                    the call to Kokkos; never inlined, so that a host kernel's loop
//                                 has the registers to itself

#include <wherry/launch/detail/flat_box.hpp>
#include <wherry/launch/detail/placement.hpp>
#include <wherry/launch/detail/policy_traits.hpp>
#include <wherry/launch/detail/unchecked.hpp>

namespace wherry::detail {

/// The members that most patterns share.
struct LoopPattern {
  static constexpr bool combines_values = false;
  static constexpr bool only_calls_functor = false;
  template <class Functor, class Tag>
  static constexpr Work work_when_empty = Work::nothing;

  template <class Exec>
  static constexpr bool stays_on_device() {
    return true;
  }

  void announce(SlotList& /*slots*/) const {}

  static bool may_refuse() { return false; }
  template <class Exec>
  static std::string refusal(Space /*space*/, const Exec& /*exec*/) {
    return {};
  }
};

template <class Pattern, class Policy, class Functor, class Exec>
constexpr bool runs_on() {
  using Traits = PolicyTraits<Policy>;
  if constexpr (!Traits::is_teams) {
    return true;
  } else {
    using Member = const typename Kokkos::TeamPolicy<Exec>::member_type&;
    return Pattern::template takes<Functor, typename Traits::tag, Member>;
  }
}

/// Returns `fn(facts)` for a policy that names no space.
template <class Pattern, class Policy, class Functor, class Fn>
decltype(auto) with_facts([[maybe_unused]] const Label& label, const Policy& policy,
                          [[maybe_unused]] const Functor& functor, const Pattern& pattern,
                          const Fn& fn) {
  using Traits = PolicyTraits<Policy>;
  KernelFacts facts{identity_of<Functor, typename Traits::tag>(), Traits::points(policy),
                    Pattern::combines_values ? Finish::maybe_on_return : Finish::later};
  const auto fits = [&](Space space, [[maybe_unused]] Load& load) {
    Traits::has_work(label, policy);  // throws for a shape that no limit can be worked out for
    return on_space(space, [&](const auto& exec) {
      if constexpr (runs_on<Pattern, Policy, Functor, std::decay_t<decltype(exec)>>()) {
        return Traits::fits(exec, policy, functor, load) && pattern.refusal(space, exec).empty();
      } else {
        return false;
      }
    });
  };
  KernelFacts::Fit fit;
  if (Traits::is_teams || pattern.may_refuse()) facts.fit = &(fit = std::cref(fits));
  return fn(facts);
}

template <class Tag, class Exec, class Functor, class Pattern>
void loop_on_device(Launch& launch, const Exec& exec, std::int64_t begin, std::int64_t end,
                    const Functor& functor, [[maybe_unused]] const Pattern& pattern) {
  using Device = ExecutionTraits<Exec>;
  if constexpr (Device::template starts_loops_of<Functor>) {
    Device::template start_loop<Tag>(launch.label(), exec, begin, end, functor);
  } else {
    Device::dispatch(launch.label(), [&] {
      pattern(launch, true, KokkosRange<Tag, Exec>(exec, begin, end), functor);
    });
  }
}

template <bool may_emulate, class Exec, class Policy, class Functor, class Pattern>
void start_kernel(Launch& launch, [[maybe_unused]] Space space, bool has_work, const Exec& exec,
                  const Policy& policy, const Functor& bound, const Pattern& pattern) {
  using Traits = PolicyTraits<Policy>;
  constexpr bool is_device = ExecutionTraits<Exec>::is_device;
  if constexpr (is_device && Pattern::only_calls_functor && Traits::is_box) {
    const FlatBox box(bound, policy, launch.slots().favours_last_index());
    if (has_work) loop_on_device<void>(launch, exec, 0, box.threads(), box, pattern);
  } else if constexpr (is_device && Pattern::only_calls_functor && Traits::is_range) {
    if (has_work)
      loop_on_device<typename Traits::tag>(launch, exec, policy.begin, policy.end, bound, pattern);
  } else if constexpr (is_device) {
    ExecutionTraits<Exec>::dispatch(launch.label(), [&] {
      pattern(launch, has_work, Traits::on(exec, policy, launch.slots()), bound);
    });
  } else if constexpr (gains_without_checks<Functor>) {
    const auto& on_exec = Traits::on(exec, policy, launch.slots());
    if constexpr (may_emulate && std::is_same_v<Exec, PlainHostExec>) {
      if (space == Space::emulated) return pattern(launch, has_work, on_exec, bound);
    }
    pattern(launch, has_work, on_exec, Unchecked<Functor>(bound));
  } else {
    pattern(launch, has_work, Traits::on(exec, policy, launch.slots()), bound);
  }
}

/// Calls `fn(space, exec)` for the instance that is to run the launch.
template <class Where, class Policy, class Functor, class Pattern, class Fn>
void on_placed_instance(Launch& launch, const Where& where, const Policy& policy,
                        [[maybe_unused]] const Functor& bound,
                        [[maybe_unused]] const Pattern& pattern, const Fn& fn) {
  using PolicyExec = typename PolicyTraits<Policy>::fixed_exec;
  using Exec = FixedExec<Where, PolicyExec, Functor>;
  if constexpr (!std::is_void_v<PolicyExec>) {
    const Exec& exec = policy.space();
    require_policy_agrees(launch, where, exec);
    fn(ExecutionTraits<Exec>::space, exec);
  } else if constexpr (!std::is_void_v<Exec>) {
    constexpr Space space = ExecutionTraits<Exec>::space;
    const Exec exec = fixed_instance<Exec>(launch, where);
    // Where old Kokkos cannot use its OpenMP threads, a launch on that instance runs serially.
    if constexpr (compat::openmp_is_tied_to_one_thread && space == Space::openmp &&
                  Pattern::combines_values && !PolicyTraits<Policy>::is_teams) {
      if (compat::openmp_is_out_of_reach<Exec>()) return fn(space, PlainHostExec{});
    }
    fn(space, exec);
  } else {
    // Without a `where`, a plain Kokkos team functor for the default space is fine.
    static_assert(
        runs_on<Pattern, Policy, Functor, Kokkos::DefaultExecutionSpace>() &&
            (std::is_same_v<Where, Anywhere> || runs_on<Pattern, Policy, Functor, PlainHostExec>()),
        "wherry: with a run-time space, a team functor must template operator() on the "
        "member type, so a team lambda needs an instance or a Kokkos policy");
    const Space space =
        with_facts(launch.label(), policy, bound, pattern,
                   [&](const KernelFacts& facts) { return place<Functor>(launch, where, facts); });
    on_space(space, [&](const auto& exec) {
      if constexpr (runs_on<Pattern, Policy, Functor, std::decay_t<decltype(exec)>>()) {
        fn(space, exec);
      } else {
        refuse_team_member(launch, space);
      }
    });
  }
}

/// What there is to run. Throws, before any data moves, if the instance cannot run it.
template <class Exec, class Policy, class Functor, class Pattern>
Work checked_work(const Launch& launch, Space space, const Exec& exec, const Policy& policy,
                  const Functor& bound, const Pattern& pattern) {
  using Traits = PolicyTraits<Policy>;
  constexpr bool is_plain_loop =
      !Pattern::combines_values && !Traits::is_teams && !has_league<Policy>;
  if constexpr (ExecutionTraits<Exec>::space == Space::openmp) {
    constexpr bool falls_back_by_itself = compat::openmp_is_tied_to_one_thread && is_plain_loop;
    if (!falls_back_by_itself && compat::openmp_is_out_of_reach<Exec>()) refuse_openmp_here(launch);
  }
  const bool has_work = Traits::has_work(launch.label(), policy);
  Traits::check_fit(launch, space, exec, policy, bound);
  if (pattern.may_refuse() && has_work) {
    if (const std::string why = pattern.refusal(space, exec); !why.empty()) launch.refuse(why);
  }
  if constexpr (ExecutionTraits<Exec>::is_device && !Pattern::template stays_on_device<Exec>())
    launch.require_no_capture(queue_of(space, exec));
  return has_work ? Work::kernel : Pattern::template work_when_empty<Functor, typename Traits::tag>;
}

/// One launch, in its six steps.
template <class Where, class Policy, class Functor, class Pattern>
void run_launch(const Where& where, const Label& label, const Policy& policy,
                const Functor& functor, const Pattern& pattern) {
  static_assert(std::is_copy_constructible_v<Functor>, "wherry: a functor must be copyable");
  constexpr bool may_emulate =
      std::is_void_v<FixedExec<Where, typename PolicyTraits<Policy>::fixed_exec, Functor>>;
  Launch launch(label, pattern.function);

  // 1. Discover.
  const Functor bound = launch.slots().discover(functor);
  pattern.announce(launch.slots());

  // Another thread's call, or a device without room, sends the launch back to here.
  bool has_run = false;
  while (!has_run) {
    // 2. Place.
    on_placed_instance(launch, where, policy, bound, pattern, [&](Space space, const auto& exec) {
      const Work work = checked_work(launch, space, exec, policy, bound, pattern);
      // 3. Lease.
      if (!launch.lease(queue_of(space, exec), work)) return;
      // 4. Stage.
      if (!launch.stage()) return;
      // 5. Dispatch.
      launch.dispatch([&] {
        start_kernel<may_emulate>(launch, space, work == Work::kernel, exec, policy, bound,
                                  pattern);
      });
      // 6. Finish.
      launch.finish();
      has_run = true;
    });
  }
}

}  // namespace wherry::detail
