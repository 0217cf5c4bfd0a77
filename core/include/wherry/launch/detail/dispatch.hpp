#pragma once

// The path that every launch takes. Its Pattern has these members:
//   function                      the name, for messages
//   combines_values               whether it is a reduction or a scan
//   announce(binding)             tells the binding of memory that is not in the functor
//   stays_on_device<Exec>()       whether nothing has to wait for a device's kernel
//   may_object(), objection(space, exec)
//                                 why a space cannot run it, or nothing
//   takes<Functor, Tag, Member>   whether the functor can be called with that team member
//   work_when_empty<Functor, Tag> what an empty policy still has to run
//   operator()                    the call to Kokkos; never inlined, so that a host kernel's loop
//                                 has the registers to itself

#include <wherry/launch/detail/flat_box.hpp>
#include <wherry/launch/detail/placement.hpp>
#include <wherry/launch/detail/policy_traits.hpp>
#include <wherry/launch/detail/unwatched.hpp>

namespace wherry::detail {

/// The members that most patterns share.
struct LoopPattern {
  static constexpr bool combines_values = false;
  template <class Functor, class Tag>
  static constexpr Work work_when_empty = Work::nothing;

  template <class Exec>
  static constexpr bool stays_on_device() {
    return true;
  }

  void announce(Binding& /*binding*/) const {}

  static bool may_object() { return false; }
  template <class Exec>
  static std::string objection(Space /*space*/, const Exec& /*exec*/) {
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
        return Traits::fits(exec, policy, functor, load) && pattern.objection(space, exec).empty();
      } else {
        return false;
      }
    });
  };
  KernelFacts::Fit fit;
  if (Traits::is_teams || pattern.may_object()) facts.fit = &(fit = std::cref(fits));
  return fn(facts);
}

template <bool may_emulate, class Exec, class Policy, class Functor, class Pattern>
void call_kokkos(Launch& launch, [[maybe_unused]] Space space, bool has_work, const Exec& exec,
                 const Policy& policy, const Functor& bound, const Pattern& pattern) {
  using Traits = PolicyTraits<Policy>;
  constexpr bool is_device = ExecutionTraits<Exec>::is_device;
  if constexpr (is_device && Traits::is_box && !Pattern::combines_values) {
    const FlatBox box(bound, policy, launch.binding().favours_last_index());
    pattern(launch, has_work, KokkosRange<void, Exec>(exec, 0, box.threads()), box);
  } else {
    const auto& on_exec = Traits::on(exec, policy, launch.binding());
    if constexpr (is_device || !gains_from_unwatching<Functor>) {
      pattern(launch, has_work, on_exec, bound);
    } else {
      if constexpr (may_emulate && std::is_same_v<Exec, PlainHostExec>) {
        if (space == Space::emulated) return pattern(launch, has_work, on_exec, bound);
      }
      pattern(launch, has_work, on_exec, Unwatched<Functor>(bound));
    }
  }
}

template <bool may_emulate = false, class Exec, class Policy, class Functor, class Pattern>
void dispatch_on(Launch& launch, Space space, const Exec& exec, const Policy& policy,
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
  if (pattern.may_object() && has_work) {
    if (const std::string why = pattern.objection(space, exec); !why.empty()) launch.refuse(why);
  }
  const Work work =
      has_work ? Work::kernel : Pattern::template work_when_empty<Functor, typename Traits::tag>;
  const Queue queue = queue_of(space, exec);
  if constexpr (ExecutionTraits<Exec>::is_device && !Pattern::template stays_on_device<Exec>())
    launch.require_no_capture(queue);
  launch.run(queue, work, [&] {
    ExecutionTraits<Exec>::dispatch(launch.label(), [&] {
      call_kokkos<may_emulate>(launch, space, has_work, exec, policy, bound, pattern);
    });
  });
}

/// Where old Kokkos cannot use its OpenMP threads, a launch on that instance runs serially.
template <class Exec, class Policy, class Functor, class Pattern>
void dispatch_fixed(Launch& launch, const Exec& exec, const Policy& policy, const Functor& bound,
                    const Pattern& pattern) {
  constexpr Space space = ExecutionTraits<Exec>::space;
  if constexpr (compat::openmp_is_tied_to_one_thread && space == Space::openmp &&
                Pattern::combines_values && !PolicyTraits<Policy>::is_teams) {
    if (compat::openmp_is_out_of_reach<Exec>()) {
      return dispatch_on(launch, space, PlainHostExec{}, policy, bound, pattern);
    }
  }
  dispatch_on(launch, space, exec, policy, bound, pattern);
}

template <class Where, class Policy, class Functor, class Pattern>
void dispatch_once(const Where& where, const Label& label, const Policy& policy,
                   const Functor& functor, const Pattern& pattern) {
  static_assert(std::is_copy_constructible_v<Functor>, "wherry: a functor must be copyable");
  using PolicyExec = typename PolicyTraits<Policy>::fixed_exec;
  using Exec = FixedExec<Where, PolicyExec, Functor>;

  Launch launch(label, pattern.function);
  const Functor bound = launch.binding().discover(functor);
  pattern.announce(launch.binding());
  if constexpr (!std::is_void_v<PolicyExec>) {
    const Exec& exec = policy.space();
    require_policy_agrees(launch, where, exec);
    dispatch_on(launch, ExecutionTraits<Exec>::space, exec, policy, bound, pattern);
  } else if constexpr (!std::is_void_v<Exec>) {
    dispatch_fixed(launch, fixed_instance<Exec>(launch, where), policy, bound, pattern);
  } else {
    // Without a `where`, a plain Kokkos team functor for the default space is fine.
    static_assert(
        runs_on<Pattern, Policy, Functor, Kokkos::DefaultExecutionSpace>() &&
            (std::is_same_v<Where, Anywhere> || runs_on<Pattern, Policy, Functor, PlainHostExec>()),
        "wherry: with a run-time space, a team functor must template operator() on the "
        "member type, so a team lambda needs an instance or a Kokkos policy");
    const auto run = [&](Space space, const auto& exec) {
      if constexpr (runs_on<Pattern, Policy, Functor, std::decay_t<decltype(exec)>>()) {
        dispatch_on<true>(launch, space, exec, policy, bound, pattern);
      } else {
        refuse_team_member(launch, space);
      }
    };
    with_facts(label, policy, bound, pattern, [&](const KernelFacts& facts) {
      on_chosen_space<Functor>(launch, where, facts, run);
    });
  }
}

template <class Where, class Policy, class Functor, class Pattern>
void dispatch(const Where& where, const Label& label, const Policy& policy, const Functor& functor,
              const Pattern& pattern) {
  with_fallback([&] { dispatch_once(where, label, policy, functor, pattern); });
}

}  // namespace wherry::detail
