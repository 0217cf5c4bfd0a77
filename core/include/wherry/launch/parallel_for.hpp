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

/// Runs `functor` over `policy` on `where`: a `Space` or a Kokkos execution space instance.
template <class Where, class Policy, class Functor,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_for(const Where& where, const Label& label, const Policy& policy,
                  const Functor& functor) {
  detail::start_or_record<detail::Loop>(where, label, detail::as_policy(policy), functor);
}

template <class Policy, class Functor>
void parallel_for(const Label& label, const Policy& policy, const Functor& functor) {
  detail::start_or_record<detail::Loop>(detail::Anywhere{}, label, detail::as_policy(policy),
                                        functor);
}

}  // namespace wherry
