#pragma once

#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/start_or_record.hpp>

namespace wherry {
namespace detail {

struct ForPattern : LoopPattern {
  static constexpr const char* function = "parallel_for";
  using Totals = Types<>;

  template <class Functor, class Tag, class Member>
  static constexpr bool takes = is_callable<Functor, Tag, Member>;

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(const Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    if (!has_work) return;
    const Label& label = launch.label();
    if constexpr (device_rank<Policy> != 0) {
      using Device = ExecutionTraits<typename Policy::execution_space>;
      policy.for_each_part(
          [&](const auto& threads) { Device::loop(label, policy.space(), threads, functor); });
    } else {
      through_kokkos(label, policy, [&] { Kokkos::parallel_for(label.text(), policy, functor); });
    }
  }
};

struct Loop {
  template <class Where, class Policy, class Functor>
  static void start(const Where& where, const Label& label, const Policy& policy,
                    const Functor& functor) {
    run_launch(where, label, policy, functor, ForPattern{});
  }
};

}  // namespace detail

/// @addtogroup launches
/// @{

/// Runs a parallel loop on the given space.
///
/// Wherry first makes the data of the functor's accessors available on that space. When the call
/// returns, borrowed data that the host can reach has its new values. Otherwise the call is as
/// asynchronous as `Kokkos::parallel_for`.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param policy A count, a #Range, an #MDRange, #Teams, or any Kokkos policy. A Kokkos policy
///   fixes the space.
/// @param functor A Kokkos functor or `KOKKOS_LAMBDA` that holds its data as accessors.
/// @throws SpaceError if the space is not in this build, conflicts with the policy or the functor,
///   or cannot provide the team size or the scratch memory.
/// @throws ShapeError if the policy's bounds are invalid.
/// @throws MismatchError if borrowed data would have to be copied under `Mismatch::error`.
/// @throws AccessError if the launch conflicts with a HostGuard, or a check of the kernel's
///   accesses fails.
/// @throws OutOfMemory if the launch's data does not fit on the device.
/// @throws Error if Kokkos is not running, or the call is made inside a Wherry kernel.
/// @par Example
/// @snippet core_test.cpp parallel_for
template <class Where, class Policy, class Functor,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_for(const Where& where, const Label& label, const Policy& policy,
                  const Functor& functor) {
  detail::start_or_record<detail::Loop>(where, label, detail::as_policy(policy), functor);
}

/// Runs a parallel loop on the default space.
///
/// A functor that holds no accessors runs where Kokkos would run it. The parameters and errors are
/// those of the overload above.
template <class Policy, class Functor>
void parallel_for(const Label& label, const Policy& policy, const Functor& functor) {
  detail::start_or_record<detail::Loop>(detail::Anywhere{}, label, detail::as_policy(policy),
                                        functor);
}

/// @}

}  // namespace wherry
