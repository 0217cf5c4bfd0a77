#pragma once

// The path that every launch takes. Its Pattern has these members:
//   function                      the name, for messages
//   combines_values               whether it is a reduction or a scan
//   announce(slots)               adds the memory that is not in the functor
//   stays_on_device<Exec>()       whether nothing has to wait for a device's kernel
//   may_refuse(), refusal(space, exec)
//                                 why a space cannot run it, or nothing
//   takes<Functor, Tag, Member>   whether the functor can be called with that team member
//   work_when_empty<Functor, Tag> what an empty policy still has to run
//   Totals, uses_hooks_of<Functor>
//                                 if it can run as a host loop: what the functor takes after its
//                                 indices, and whether a reduction needs its other members
//   operator()                    starts the kernel, given a Kokkos policy or a DeviceBox; never
//                                 inlined, so that a host kernel's loop has the registers
//                                 to itself

#include <wherry/launch/detail/device_box.hpp>
#include <wherry/launch/detail/host_loops.hpp>
#include <wherry/launch/detail/placement.hpp>
#include <wherry/space/detail/recording.hpp>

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
  const KernelFacts::Fit fit(&fits);
  if (Traits::is_teams || pattern.may_refuse()) facts.fit = &fit;
  return fn(facts);
}

/// What the `where` of a launch decides, along with its policy and functor.
template <class Where, class Policy, class Functor, class Pattern>
struct Placing {
  using Traits = PolicyTraits<Policy>;
  using PolicyExec = typename Traits::fixed_exec;
  using Named = FixedExec<Where, PolicyExec, Functor>;

  static constexpr Tie tie = [] {
    if constexpr (!std::is_void_v<Named>) {
      return std::is_void_v<PolicyExec> ? Tie::functor : Tie::policy;
    } else if constexpr (!runs_on<Pattern, Policy, Functor, PlainHostExec>()) {
      return Tie::team_member;
    } else {
      return single_space ? Tie::build : Tie::none;
    }
  }();

  static constexpr bool may_emulate = !single_space && !is_instance<Where>;
  static constexpr bool folds_views = false;

  /// Whether the kernel may have to run on that host space with its checks in.
  template <class Exec>
  static constexpr bool may_check = may_emulate &&
                                    (tie != Tie::none || std::is_same_v<Exec, PlainHostExec>);

  /// Calls `fn(space, exec)` for the instance that is to run the launch.
  template <class Fn>
  static void on_instance(Launch& launch, const Where& where, const Policy& policy,
                          [[maybe_unused]] const Functor& bound,
                          [[maybe_unused]] const Pattern& pattern, const Fn& fn) {
    if constexpr (tie == Tie::policy) {
      const Named& exec = policy.space();
      fn(place_tied(launch, where, exec, tie), exec);
    } else if constexpr (tie != Tie::none) {
      using Exec = std::conditional_t<
          tie == Tie::functor, Named,
          std::conditional_t<tie == Tie::build, ConfiguredExec, Kokkos::DefaultExecutionSpace>>;
      // Without a `where`, a plain Kokkos team functor for the default space is fine.
      static_assert(tie != Tie::team_member || (std::is_same_v<Where, Anywhere> &&
                                                runs_on<Pattern, Policy, Functor, Exec>()),
                    "wherry: with a run-time space, a team functor must template operator() on the "
                    "member type, so a team lambda needs an instance or a Kokkos policy");
      const Exec exec = instance_in<Exec>(where);
      const Space space = place_tied(launch, where, exec, tie);
      // Where old Kokkos cannot use its OpenMP threads, a launch on that instance runs serially.
      if constexpr (compat::openmp_is_tied_to_one_thread &&
                    ExecutionTraits<Exec>::space == Space::openmp && Pattern::combines_values &&
                    !Traits::is_teams) {
        if (compat::openmp_is_out_of_reach<Exec>()) return fn(space, PlainHostExec{});
      }
      fn(space, exec);
    } else {
      static_assert(runs_on<Pattern, Policy, Functor, Kokkos::DefaultExecutionSpace>(),
                    "wherry: with a run-time space, a team functor must template operator() on the "
                    "member type, so a team lambda needs an instance or a Kokkos policy");
      const Space space = with_facts(
          launch.label(), policy, bound, pattern,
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
};

template <class Placed, class Exec, class Policy, class Functor, class Pattern>
void start_kernel(Launch& launch, [[maybe_unused]] Space space, bool has_work, const Exec& exec,
                  const Policy& policy, const Functor& bound, const Pattern& pattern) {
  using Traits = PolicyTraits<Policy>;
  constexpr bool is_device = ExecutionTraits<Exec>::is_device;
  if constexpr (is_device && Traits::has_device_loop) {
    pattern(launch, has_work, device_box(exec, policy, launch.slots()), bound);
  } else if constexpr (!is_device && runs_as_host_loop<Pattern, Traits>) {
    start_on_host<Placed, Exec>(launch, queue_of(space, exec), has_work, policy, bound, pattern);
  } else if constexpr (!is_device && gains_without_checks<Functor>) {
    const auto& on_exec = Traits::on(exec, policy);
    if constexpr (Placed::template may_check<Exec>) {
      if (needs_checks<Placed::folds_views>(space))
        return pattern(launch, has_work, on_exec, bound);
    }
    using Kernel = Unchecked<Functor, Placed::folds_views>;
    pattern(launch, has_work, on_exec,
            std::conditional_t<Traits::is_teams, OutOfLine<Kernel>, Kernel>(bound));
  } else {
    pattern(launch, has_work, Traits::on(exec, policy), bound);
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
  using Placed = Placing<Where, Policy, Functor, Pattern>;
  Launch launch(label, pattern.function);

  // 1. Discover.
  const Functor bound = launch.slots().discover(functor);
  pattern.announce(launch.slots());
  FunctorBytes bytes{std::addressof(bound), sizeof(Functor), alignof(Functor)};
  if constexpr (Placed::may_emulate && !std::is_trivially_copy_constructible_v<Functor>)
    bytes.copy = copy_or_destroy<Functor>;
  launch.select(bytes);

  // Another thread's call, or a device without room, sends the launch back to here.
  bool has_run = false;
  while (!has_run) {
    // 2. Place.
    Placed::on_instance(launch, where, policy, bound, pattern, [&](Space space, const auto& exec) {
      const Work work = checked_work(launch, space, exec, policy, bound, pattern);
      // 3. Lease.
      if (!launch.lease(queue_of(space, exec), work)) return;
      // 4. Stage.
      if (!launch.stage()) return;
      // 5. Dispatch.
      launch.dispatch([&] {
        start_kernel<Placed>(launch, space, work == Work::kernel, exec, policy, bound, pattern);
      });
      // 6. Finish.
      launch.finish();
      has_run = true;
    });
  }
}

}  // namespace wherry::detail
