#pragma once

// A reduction to one result, or to none.

#include <wherry/launch/detail/combining_pattern.hpp>

namespace wherry::detail {

/// `Result` is void for none. `MakeRule` takes whether there are terms.
template <class Result, class MakeRule>
struct ReducePattern : CombiningPattern<std::is_void_v<Result> ? 0 : 1> {
  using Rule = std::invoke_result_t<const MakeRule&, bool>;
  using Value = typename Rule::value_type;
  using Hook = typename Rule::hooks;
  static constexpr const char* function = "parallel_reduce";

  template <class Functor, class Tag, class Member>
  static constexpr bool takes = is_callable<Functor, Tag, Member, Accumulator<Value>>;

  template <class Functor>
  using Owner = std::decay_t<decltype(std::declval<Rule>().owner(std::declval<const Functor&>()))>;
  template <class Functor>
  static constexpr bool has_init_or_final =
      Hook::template has_init_or_final<Owner<Functor>> && !is_built_in_reducer<Owner<Functor>>;

  using Totals = Types<Value>;
  template <class Functor>
  static constexpr bool uses_hooks_of = std::is_same_v<Owner<Functor>, Functor> &&
                                        (std::is_array_v<Value> || has_init_or_final<Functor> ||
                                         Hook::template has_join<Functor>);

  template <class Functor, class Tag>
  static constexpr Work work_when_empty =
      has_init_or_final<Functor>&& std::is_same_v<Owner<Functor>, Functor> ? Work::hooks_only
                                                                           : Work::nothing;

  /// Whether Kokkos can write the result itself, so that nothing waits for the kernel.
  template <class Exec>
  static constexpr bool stays_on_device() {
    if constexpr (std::is_void_v<Result> || !ExecutionTraits<Exec>::is_device) {
      return false;
    } else {
      using T = std::remove_extent_t<Value>;
      return ResultTraits<std::remove_const_t<Result>>::in_device_view &&
             std::is_same_v<ResultElement<Result>, T> && sizeof(T) % 4 == 0;
    }
  }

  MakeRule make_rule;

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    using Exec = typename Policy::execution_space;
    const Rule rule = make_rule(has_work);
    if (has_work) return run(launch, policy, kernel_for<Combining::reduce>(policy, functor, rule));

    // Kokkos's own empty reductions skip hooks, and write to device memory from the host.
    if constexpr (ExecutionTraits<Exec>::is_device && has_init_or_final<Functor>) {
      const KokkosRange<void, Exec> once(policy.space(), 0, 1);
      run(launch, once, kernel_for<Combining::hooks_only>(once, functor, rule));
    } else {
      const auto& owner = rule.owner(functor);
      HostTotal<Value> total(Hook::count(owner));
      auto opened = total.open();
      Hook::init(owner, opened.value);
      Hook::final(owner, opened.value);
      store(launch, policy.space(), opened.value);
    }
  }

 private:
  template <class Policy, class Kernel>
  void run(Launch& launch, const Policy& policy, const Kernel& kernel) const {
    using Exec = typename Policy::execution_space;
    if constexpr (std::is_void_v<Result>) {
      Kokkos::parallel_reduce(launch.label().text(), policy, kernel);
    } else if constexpr (stays_on_device<Exec>()) {
      using Unit = std::remove_extent_t<Carried<Value>>;
      using Memory = typename Exec::memory_space;
      const Region& result = this->results[0];
      auto* const data = reinterpret_cast<Unit*>(result.data);
      if constexpr (std::is_array_v<Value>) {
        if (result.size() == 0)
          return Kokkos::parallel_reduce(launch.label().text(), policy, kernel);
        Kokkos::parallel_reduce(launch.label().text(), policy, kernel,
                                Kokkos::View<Unit*, Memory>(data, result.size()));
      } else {
        Kokkos::parallel_reduce(launch.label().text(), policy, kernel,
                                Kokkos::View<Unit, Memory>(data));
      }
      launch.keep_result(result);
    } else {
      reduce_to_host<Value>(launch.label(), policy, kernel, [&](Accumulator<Value> value) {
        store(launch, policy.space(), value);
      });
    }
  }

  template <class Exec>
  void store([[maybe_unused]] Launch& launch, [[maybe_unused]] const Exec& exec,
             [[maybe_unused]] Accumulator<Value> value) const {
    if constexpr (!std::is_void_v<Result>) {
      store_result<ResultElement<Result>>(Hook::first(value), this->results[0], launch,
                                          queue_of(ExecutionTraits<Exec>::space, exec));
    }
  }
};

/// Each makes a rule, given whether there are terms. Their types leave the functor out, so kernels
/// can share the code of a pattern.
template <class Reducer>
struct RuleOfReducer {
  const Reducer& reducer;
  auto operator()(bool has_terms) const {
    return ByReducer<decltype(order_free(reducer, true))>{order_free(reducer, has_terms)};
  }
};
template <class Rule>
struct RuleOfFunctor {
  Rule operator()(bool /*has_terms*/) const { return {}; }
};

template <class Functor, class Policy, class... Result>
auto rule_maker([[maybe_unused]] const Result&... result) {
  if constexpr ((is_reducer<Result> || ...)) {
    static_cast<void>(ParameterValue<Functor, 0>{});  // which refuses one that is taken by value
    return RuleOfReducer<Result...>{result...};
  } else {
    return RuleOfFunctor<typename FunctorRule<Functor, Policy, OnlyOrVoid<Result...>>::type>{};
  }
}

template <class Where, class Policy, class Functor, class... Result>
void reduce_to_one(const Where& where, const Label& label, const Policy& policy,
                   const Functor& functor, Result&... result) {
  auto make_rule = rule_maker<Functor, Policy, std::remove_const_t<Result>...>(result...);
  using Pattern = ReducePattern<OnlyOrVoid<Result...>, decltype(make_rule)>;
  std::int64_t count = 1;
  if constexpr (std::is_array_v<typename Pattern::Value>)
    count = Pattern::Hook::count(make_rule(true).owner(functor));
  run_launch(where, label, policy, functor,
             Pattern{{{},
                      {result_region(label, result, count)...},
                      bytes_of_value<typename Pattern::Value>(count)},
                     make_rule});
}

}  // namespace wherry::detail
