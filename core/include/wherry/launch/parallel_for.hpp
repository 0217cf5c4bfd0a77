#pragma once

#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/functor_hooks.hpp>

namespace wherry {
namespace detail {

struct ForPattern : LoopPattern {
  static constexpr const char* function = "parallel_for";
  static constexpr bool only_calls_functor = true;
  using Totals = Types<>;

  template <class Functor, class Tag, class Member>
  static constexpr bool takes = is_callable<Functor, Tag, Member>;

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(const Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    if (has_work) Kokkos::parallel_for(launch.label().text(), policy, functor);
  }
};

}  // namespace detail

/// Runs `functor` over `policy` on `where`: a `Space` or a Kokkos execution space instance.
template <class Where, class Policy, class Functor,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_for(const Where& where, const detail::Label& label, const Policy& policy,
                  const Functor& functor) {
  detail::run_launch(where, label, detail::as_policy(policy), functor, detail::ForPattern{});
}

template <class Policy, class Functor>
void parallel_for(const detail::Label& label, const Policy& policy, const Functor& functor) {
  detail::run_launch(detail::Anywhere{}, label, detail::as_policy(policy), functor,
                     detail::ForPattern{});
}

}  // namespace wherry
