#pragma once

// A reduction to several results.

#include <wherry/launch/detail/combining_pattern.hpp>

namespace wherry::detail {

/// `MakeReducer` takes whether there are terms, and combines one reducer for each result.
template <class MakeReducer, class... Results>
struct SeveralPattern
    : CombiningPattern<ByReducer<std::invoke_result_t<const MakeReducer&, bool>, true>,
                       Results...> {
  using Values = typename std::invoke_result_t<const MakeReducer&, bool>::value_type;
  static constexpr const char* function = "parallel_reduce";

  template <std::size_t... I, class... Ts>
  static Types<Ts...> items_of(const Items<std::index_sequence<I...>, Ts...>& values);
  using Totals = decltype(items_of(std::declval<Values>()));
  template <class Functor>
  static constexpr bool uses_hooks_of = false;

  template <class Functor, class Tag, class Member, class... Ts>
  static constexpr bool takes_all(Types<Ts...> /*totals*/) {
    return is_callable<Functor, Tag, Member, Ts&...>;
  }
  template <class Functor, class Tag, class Member>
  static constexpr bool takes = takes_all<Functor, Tag, Member>(Totals{});

  MakeReducer make_reducer;

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    this->template run<Combining::reduce, false>(launch, has_work, policy, functor,
                                                 {make_reducer(has_work)});
  }
};

/// The reducer for a result that has `after` others behind it.
template <class Functor, std::size_t after, class Result>
auto reducer_among_several([[maybe_unused]] const Result& result, [[maybe_unused]] bool has_terms) {
  using Taken [[maybe_unused]] = typename ParameterValue<Functor, after>::type;
  if constexpr (is_reducer<Result>) {
    return order_free(result, has_terms);
  } else {
    using Value = OrElse<Taken, Element<ResultElement<Result>>>;
    static_assert(!std::is_array_v<Value>,
                  "wherry::parallel_reduce: an array must be the only result");
    return Adding<Value>{};
  }
}

template <class Where, class Policy, class Functor, std::size_t... I, class... Results>
void reduce_to_several(const Where& where, const Label& label, const Policy& policy,
                       const Functor& functor, std::index_sequence<I...> /*numbers*/,
                       Results&... results) {
  const auto make_reducer = [&](bool has_terms) {
    return combine(reducer_among_several<Functor, sizeof...(I) - 1 - I>(results, has_terms)...);
  };
  using Pattern = SeveralPattern<decltype(make_reducer), Results...>;
  run_launch(where, label, policy, functor,
             Pattern{{{},
                      {result_slot(label, results)...},
                      bytes_for_kokkos<typename Pattern::Values, Policy>()},
                     make_reducer});
}

}  // namespace wherry::detail
