#pragma once

#include <wherry/launch/detail/combining_pattern.hpp>

namespace wherry {
namespace detail {

template <class Rule, class... Total>
struct ScanPattern : CombiningPattern<Rule, Total...> {
  static constexpr const char* function = "parallel_scan";

  template <class Policy, class Functor>
  [[gnu::noinline]] void operator()(Launch& launch, bool has_work, const Policy& policy,
                                    const Functor& functor) const {
    this->template run<Combining::scan, false>(launch, has_work, policy, functor, {});
  }
};

template <class Policy>
inline constexpr bool is_linear = is_valid<RangeBegin, Policy>;
template <class Tag>
inline constexpr bool is_linear<TaggedRange<Tag>> = true;
template <class Tag>
inline constexpr bool is_linear<TaggedMDRange<1, Tag>> = true;

struct Scan {
  template <class Where, class Policy, class Functor, class... Total>
  static void start(const Where& where, const Label& label, const Policy& policy,
                    const Functor& functor, Total&&... total) {
    static_assert(is_linear<Policy>, "wherry::parallel_scan: the policy must be one-dimensional");
    using Result = OnlyOrVoid<std::remove_reference_t<Total>...>;
    using Rule = typename FunctorRule<Functor, Policy, Result, bool>::type;
    static_assert(
        sizeof...(Total) <= 1 && ((is_writable_result<Total> && !is_reducer<std::decay_t<Total>> &&
                                   !std::is_array_v<typename Rule::value_type>)&&...),
        "wherry::parallel_scan: the total is one variable, or one View or Array of rank 0");
    run_launch(where, label, policy, functor,
               ScanPattern<Rule, std::remove_cv_t<std::remove_reference_t<Total>>...>{
                   {{}, {result_slot(label, total)...}}});
  }
};

}  // namespace detail

/// @addtogroup launches
/// @{

/// Runs a parallel prefix scan on the given space.
///
/// The functor may be called more than once for an index, but exactly once with `final` set to
/// true. Its `join` need not be commutative.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param policy A one-dimensional policy: a count, a #Range or a `Kokkos::RangePolicy`.
/// @param functor A functor as for `Kokkos::parallel_scan`, which holds its data as accessors.
/// @param total An optional variable, or a View or Array of rank 0, which receives the total.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet core_test.cpp parallel_scan
template <class Where, class Policy, class Functor, class... Total,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_scan(const Where& where, const Label& label, const Policy& policy,
                   const Functor& functor, Total&&... total) {
  detail::start_or_record<detail::Scan>(where, label, detail::as_policy(policy), functor,
                                        std::forward<Total>(total)...);
}

/// Runs a parallel prefix scan on the default space.
///
/// It is otherwise like the overload above.
template <class Policy, class Functor, class... Total>
void parallel_scan(const Label& label, const Policy& policy, const Functor& functor,
                   Total&&... total) {
  detail::start_or_record<detail::Scan>(detail::Anywhere{}, label, detail::as_policy(policy),
                                        functor, std::forward<Total>(total)...);
}

/// @}

}  // namespace wherry
