#pragma once

#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/functor_hooks.hpp>

namespace wherry {
namespace detail {

/// Stands for whichever launch the functor is made for.
struct AnyPattern : LoopPattern {
  /// The value of a reduction is not known here, so only a loop can be seen to refuse a member.
  template <class Functor, class Tag, class Member>
  static constexpr bool takes =
      is_callable<Functor, Tag, Member> ||
      !is_callable<Functor, Tag, const typename Kokkos::TeamPolicy<>::member_type&>;
};

}  // namespace detail

/// @addtogroup placement
/// @{

/// Returns where `Space::automatic` would run this launch now, and why.
///
/// The functor does not run, and its data does not move. The first call may measure the machine.
/// @param label The label that the launch would have.
/// @param policy The policy that the launch would have.
/// @param functor The functor that it would run.
/// @throws ShapeError if the policy's bounds are invalid.
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp explain_next
template <class Policy, class Functor>
Explanation explain(const Label& label, const Policy& policy, const Functor& functor) {
  using namespace detail;
  const auto& range = as_policy(policy);
  using Plain = std::decay_t<decltype(range)>;
  using Exec = FixedExec<Anywhere, typename PolicyTraits<Plain>::fixed_exec, Functor>;

  Launch launch(label, "explain");
  if constexpr (!std::is_void_v<Exec>) {
    const char* reason = "its Kokkos policy or its functor fixes the space";
    return {label.describe(), ExecutionTraits<Exec>::space, reason, {}};
  } else {
    PolicyTraits<Plain>::has_work(label, range);  // throws for bad bounds
    const Functor bound = launch.slots().discover(functor);
    launch.select({});
    return with_facts(label, range, bound, AnyPattern{}, [&](const KernelFacts& facts) {
      return launch.explain(raw_views_in<Functor>(), facts);
    });
  }
}

/// @}

}  // namespace wherry
