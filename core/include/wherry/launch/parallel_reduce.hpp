#pragma once

#include <tuple>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/launch/detail/results.hpp>

namespace wherry {
namespace detail {

template <class Functor, class Tag, class... Results>
struct AccumulatedBy : HookValueOf<Functor, Tag, Results...> {};
template <class Functor, class Tag, class Result>
struct AccumulatedBy<Functor, Tag, Result> : ResultValue<std::remove_const_t<Result>> {};

template <class... Results>
class ReducePattern {
  static constexpr std::size_t count = sizeof...(Results);

 public:
  static constexpr const char* function = "parallel_reduce";
  static constexpr bool combines_values = true;
  static constexpr bool has_one_value = count <= 1;
  template <class Functor, class Tag>
  using value = typename AccumulatedBy<Functor, Tag, Results...>::type;

  template <class Functor, class Tag, class Member>
  static constexpr bool takes =
      count == 0 ? is_callable<Functor, Tag, Member, Accumulator<OwnValue<Functor, Tag>>>
                 : is_callable<Functor, Tag, Member, Accumulator<ValueFor<Results>>...>;

  template <class Functor, class Tag>
  static constexpr Work work_when_empty =
      count == 0 || has_init_or_final<Functor, Tag, HookValueFor<Functor, Tag, Results...>>
          ? Work::hooks_only
          : Work::nothing;

  explicit ReducePattern(Results&... results) : results_(results...) {}

  void announce(Binding& binding) const {
    std::apply([&](Results&... results) { (binding.announce_result(result_region(results)), ...); },
               results_);
  }

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    using Exec = typename Policy::execution_space;
    using Tag = typename Policy::work_tag;
    using Hooked = HookValueFor<Functor, Tag, Results...>;
    if constexpr (ExecutionTraits<Exec>::is_device && compat::skips_empty_device_reductions &&
                  has_init_or_final<Functor, Tag, Hooked> && !std::is_final_v<Functor>) {
      if (!has_work) {
        return run(launch, false, KokkosRange<Tag, Exec>(policy.space(), 0, 1),
                   HooksAlone<Functor, Hooked>(functor));
      }
    }
    run(launch, has_work, policy, functor);
  }

 private:
  template <class Policy, class Functor>
  void run(Launch& launch, [[maybe_unused]] bool has_work, const Policy& policy,
           const Functor& functor) const {
    using Exec = typename Policy::execution_space;
    using Tag = typename Policy::work_tag;
    const auto reduce = [&](auto&&... deliveries) {
      Kokkos::parallel_reduce(launch.label().text(), policy,
                              for_this_kokkos<Tag, HookValueFor<Functor, Tag, Results...>>(functor),
                              deliveries.argument()...);
      (deliveries.complete(launch.binding(), policy.space()), ...);
    };
    if constexpr (count == 0 && std::is_default_constructible_v<OwnValue<Functor, Tag>>) {
      // Some back ends skip the `final` of an empty reduction that has no result.
      using Value = OwnValue<Functor, Tag>;
      if (Value unused{}; !has_work) return reduce(Delivery<Value, Exec, false>(unused));
    }
    std::apply(
        [&](Results&... results) { reduce(Delivery<Results, Exec, (count > 1)>(results)...); },
        results_);
  }

  std::tuple<Results&...> results_;
};

template <class Where, class Policy, class Functor, class... Results>
void reduce(const Where& where, const Label& label, const Policy& policy, const Functor& functor,
            Results&&... results) {
  static_assert((is_writable_result<Results> && ...),
                "wherry::parallel_reduce: a result is a plain variable, a View or a reducer");
  dispatch(where, label, as_policy(policy), functor,
           ReducePattern<std::remove_reference_t<Results>...>(results...));
}

}  // namespace detail

/// Each result is a variable, an array, a View or a reducer, in any memory. With none, the
/// functor's `final` takes the value.
template <class Where, class Policy, class Functor, class... Results,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_reduce(const Where& where, const detail::Label& label, const Policy& policy,
                     const Functor& functor, Results&&... results) {
  detail::reduce(where, label, policy, functor,
                 detail::as_result(functor, std::forward<Results>(results))...);
}

template <class Policy, class Functor, class... Results>
void parallel_reduce(const detail::Label& label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  detail::reduce(detail::Anywhere{}, label, policy, functor,
                 detail::as_result(functor, std::forward<Results>(results))...);
}

}  // namespace wherry
