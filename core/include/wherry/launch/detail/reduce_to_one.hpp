#pragma once

// A reduction to one result, or to none.

#include <wherry/launch/detail/combining_pattern.hpp>

namespace wherry::detail {

/// `MakeRule` takes whether there are terms.
template <class MakeRule, class... Result>
struct ReducePattern : CombiningPattern<std::invoke_result_t<const MakeRule&, bool>, Result...> {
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

  /// With no result it waits as old Kokkos does, since `final` may write memory that the host
  /// reads.
  template <class Exec>
  static constexpr bool stays_on_device() {
    return sizeof...(Result) > 0 &&
           CombiningPattern<Rule, Result...>::template stays_on_device<Exec>();
  }

  MakeRule make_rule;

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    this->template run<Combining::reduce, has_init_or_final<Functor>>(launch, has_work, policy,
                                                                      functor, make_rule(has_work));
    if constexpr (sizeof...(Result) == 0) policy.space().fence();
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
  using Pattern = ReducePattern<decltype(make_rule), Result...>;
  std::int64_t count = 1;
  if constexpr (std::is_array_v<typename Pattern::Value>)
    count = Pattern::Hook::count(make_rule(true).owner(functor));
  run_launch(where, label, policy, functor,
             Pattern{{{},
                      {result_slot(label, result, count)...},
                      bytes_for_kokkos<typename Pattern::Value, Policy>(count)},
                     make_rule});
}

}  // namespace wherry::detail
