#pragma once

// What the patterns of reductions and scans share.

#include <array>
#include <wherry/launch/detail/accumulated.hpp>
#include <wherry/launch/detail/delivery.hpp>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/totals.hpp>

namespace wherry::detail {

template <class GivenRule, class... Results>
struct CombiningPattern : LoopPattern {
  using Rule = GivenRule;
  using Value = typename Rule::value_type;
  using Delivered =
      Delivery<Rule, std::index_sequence_for<Results...>, std::remove_const_t<Results>...>;
  static constexpr bool combines_values = true;

  std::array<ResultSlot, sizeof...(Results)> results;
  std::int64_t value_bytes = 0;  // if Kokkos is to run the kernel on a device, which limits them

  template <class Exec>
  static constexpr bool stays_on_device() {
    return ExecutionTraits<Exec>::is_device && Delivered::suits_a_device;
  }

  void announce(SlotList& slots) const { slots.set_results(results.data(), sizeof...(Results)); }

  bool may_refuse() const { return value_bytes > 1024; }

  /// Kokkos keeps a value for each thread of a block, and two more, in its team scratch.
  template <class Exec>
  std::string refusal([[maybe_unused]] Space space, [[maybe_unused]] const Exec& exec) const {
    if constexpr (ExecutionTraits<Exec>::is_device) {
      constexpr int threads =
          compat::reduces_in_whole_warps ? ExecutionTraits<Exec>::Warp::size : 1;
      const std::int64_t most = ExecutionTraits<Exec>::max_block_scratch(exec) / (threads + 2);
      if (value_bytes > most) return too_much_to_accumulate(space, value_bytes, most);
    }
    return {};
  }

  /// Runs the kernel, and gets its total to the results. `has_hooks` says whether an empty policy
  /// still has to run some of the user's code.
  template <Combining how, bool has_hooks, class Policy, class Functor>
  void run(Launch& launch, bool has_work, const Policy& policy, const Functor& functor,
           const Rule& rule) const {
    using Exec = typename Policy::execution_space;
    using Hook = typename Rule::hooks;
    constexpr bool always_starts =
        ExecutionTraits<Exec>::is_device &&
        (has_hooks || (stays_on_device<Exec>() && sizeof...(Results) > 0));
    if constexpr (how != Combining::hooks_only || always_starts) {
      if (has_work || (always_starts && has_own_kernel<how, Policy>))
        return start<how>(launch, policy, functor, rule);
    }
    // Kokkos's own empty reductions skip hooks, and write to device memory from the host.
    if constexpr (always_starts && !has_own_kernel<how, Policy>) {
      start<Combining::hooks_only>(launch, DeviceBox<Exec>{policy.space(), {}, {}}, functor, rule);
    } else if constexpr (!always_starts && (has_hooks || sizeof...(Results) > 0)) {
      const auto& owner = rule.owner(functor);
      HostTotal<Value> total(Hook::count(owner));
      auto opened = total.open();
      Hook::init(owner, opened.value);
      if constexpr (how != Combining::scan) Hook::final(owner, opened.value);
      store(launch, policy.space(), rule, opened.value);
    }
  }

  template <Combining how, class Policy, class Functor>
  void start(Launch& launch, const Policy& policy, const Functor& functor, const Rule& rule) const {
    if constexpr (sizeof...(Results) == 0) {
      total_in_place<how>(launch.label(), policy,
                          ReductionKernel<how, Policy, Functor, Rule>(functor, rule, {}));
    } else if constexpr (stays_on_device<typename Policy::execution_space>()) {
      using Kernel = ReductionKernel<how, Policy, Functor, Rule, Delivered>;
      total_in_place<how>(launch.label(), policy, Kernel(functor, rule, Delivered(results.data())));
      keep_results(launch);
    } else {
      total_to_host<how, Value>(
          launch.label(), policy, ReductionKernel<how, Policy, Functor, Rule>(functor, rule, {}),
          [&](Accumulator<Value> total) { store(launch, policy.space(), rule, total); });
    }
  }

  template <class Exec>
  void store(Launch& launch, const Exec& exec, const Rule& rule, Accumulator<Value> total) const {
    Delivered::store(rule, total, results.data(), launch,
                     queue_of(ExecutionTraits<Exec>::space, exec));
  }

  void keep_results(Launch& launch) const {
    for (const ResultSlot& result : results) launch.keep_result(result.region);
  }
};

/// The bytes of `count` elements of a `T[]`, or of a `T`, if Kokkos reduces over that policy.
template <class Value, class Policy>
std::int64_t bytes_for_kokkos(std::int64_t count = 1) {
  if (PolicyTraits<Policy>::has_device_loop) return 0;
  return (count * static_cast<std::int64_t>(sizeof(std::remove_extent_t<Value>)) + 3) / 4 * 4;
}

template <class... Ts>
using OnlyOrVoid = std::tuple_element_t<0, std::tuple<Ts..., void>>;

template <class Functor>
using ValueCount = decltype(std::declval<const Functor&>().value_count);

/// What a kernel accumulates for a result if its functor does not say.
template <class Functor, class Result>
struct UsualValue {
  using T = Element<ResultElement<Result>>;
  using type = std::conditional_t<ResultTraits<std::remove_const_t<Result>>::has_several &&
                                      is_valid<ValueCount, Functor>,
                                  T[], T>;
};
template <class Functor>
struct UsualValue<Functor, void> : Found<void> {};

/// The rule of a functor that is launched with no reducer. It takes `After` behind its value.
template <class Functor, class Policy, class Result, class... After>
struct FunctorRule {
  using Tag = typename PolicyTraits<Policy>::tag;
  using Value = Accumulated<Functor, Tag, typename PolicyTraits<Policy>::indices,
                            typename UsualValue<Functor, Result>::type, After...>;
  static_assert(!std::is_void_v<Value>,
                "wherry: this functor does not tell what it accumulates, so give it a value_type");
  using type = ByFunctor<OrElse<Value, int>, Tag>;
};

}  // namespace wherry::detail
