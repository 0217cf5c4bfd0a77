#pragma once

#include <limits>
#include <wherry/launch/detail/combining_pattern.hpp>

namespace wherry {
namespace detail {

/// `Total` is the caller's result, or void.
template <class Rule, class Total>
struct ScanPattern : CombiningPattern<std::is_void_v<Total> ? 0 : 1> {
  using Value = typename Rule::value_type;
  static constexpr const char* function = "parallel_scan";

  template <class Exec>
  static constexpr bool stays_on_device() {
    return std::is_void_v<Total>;
  }

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    using Exec = typename Policy::execution_space;
    if constexpr (ExecutionTraits<Exec>::is_device && compat::device_scan_counts_in_int) {
      if (policy.end() - policy.begin() > std::numeric_limits<int>::max() / 2) {
        launch.refuse("scans more than 2^30 elements, which needs Kokkos 4 or the embedded one.");
      }
    }
    const auto scan = [&](auto&... total) {
      Kokkos::parallel_scan(launch.label().text(), policy,
                            kernel_for<Combining::scan>(policy, functor, Rule{}), total...);
    };
    if constexpr (std::is_void_v<Total>) {
      if (has_work) scan();
    } else {
      HostTotal<Value> total(1);
      has_work ? scan(total.target()) : Rule::hooks::init(functor, total.open().value);
      const auto opened = total.open();
      store_result<ResultElement<Total>>(&opened.value, this->results[0], launch,
                                         queue_of(ExecutionTraits<Exec>::space, policy.space()));
    }
  }
};

template <class Policy>
using RangeBegin = decltype(std::declval<Policy>().begin());

template <class Policy>
inline constexpr bool is_linear = is_valid<RangeBegin, Policy>;
template <class Tag>
inline constexpr bool is_linear<TaggedRange<Tag>> = true;
template <class Tag>
inline constexpr bool is_linear<TaggedMDRange<1, Tag>> = true;

template <class Where, class Policy, class Functor, class... Total>
void scan(const Where& where, const Label& label, const Policy& policy, const Functor& functor,
          Total&&... total) {
  static_assert(is_linear<Policy>, "wherry::parallel_scan: the policy must be one-dimensional");
  using Result = OnlyOrVoid<std::remove_reference_t<Total>...>;
  using Rule = typename FunctorRule<Functor, Policy, Result, bool>::type;
  static_assert(
      sizeof...(Total) <= 1 && ((is_writable_result<Total> && !is_reducer<std::decay_t<Total>> &&
                                 !std::is_array_v<typename Rule::value_type>)&&...),
      "wherry::parallel_scan: the total is one variable or one View of rank 0");
  run_launch(where, label, policy, functor,
             ScanPattern<Rule, Result>{
                 {{},
                  {result_region(label, total)...},
                  bytes_of_value<typename Rule::value_type>(Rule::hooks::count(functor))}});
}

}  // namespace detail

/// A prefix scan. The optional total is converted from the type that the functor accumulates.
template <class Where, class Policy, class Functor, class... Total,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_scan(const Where& where, const detail::Label& label, const Policy& policy,
                   const Functor& functor, Total&&... total) {
  detail::scan(where, label, detail::as_policy(policy), functor, std::forward<Total>(total)...);
}

template <class Policy, class Functor, class... Total>
void parallel_scan(const detail::Label& label, const Policy& policy, const Functor& functor,
                   Total&&... total) {
  detail::scan(detail::Anywhere{}, label, detail::as_policy(policy), functor,
               std::forward<Total>(total)...);
}

}  // namespace wherry
