#pragma once

#include <wherry/kokkos/detail/lent.hpp>
#include <wherry/kokkos/detail/placing.hpp>
#include <wherry/launch/parallel_for.hpp>
#include <wherry/launch/parallel_reduce.hpp>

namespace wherry {
namespace detail {

template <class T>
inline constexpr bool is_count = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <std::size_t number>
inline constexpr bool is_count<Constant<number>> = true;

/// A count, or a policy that starts a kernel.
template <class T>
inline constexpr bool is_outer_policy = is_count<T> || Kokkos::is_execution_policy<T>::value;

template <class T>
using IfOuter = std::enable_if_t<is_outer_policy<T>, int>;

/// A range inside a team's kernel.
template <class T>
using IfNested =
    std::enable_if_t<!is_outer_policy<T> && !std::is_convertible_v<const T&, Label>, int>;

/// Kokkos's own policy for a count.
template <class Functor, class Policy>
decltype(auto) kokkos_policy(const Policy& policy) {
  if constexpr (is_count<Policy>) {
    using Exec = typename DeclaredExec<Functor>::type;
    using Range =
        std::conditional_t<std::is_void_v<Exec>, Kokkos::RangePolicy<>, Kokkos::RangePolicy<Exec>>;
    return Range(0, policy > Policy{} ? static_cast<std::size_t>(policy) : 0);
  } else {
    return policy;
  }
}

/// Calls `launch(policy, results...)`, with a real View for each result that is a renamed one.
template <class Functor, class Policy, class Start, class... Results>
void launch_renamed([[maybe_unused]] const Label& label, const Policy& given, const Start& start,
                    Results&&... results) {
  const auto& policy = kokkos_policy<Functor>(given);
  using Plain = std::decay_t<decltype(policy)>;
  if constexpr ((is_renamed_view<std::decay_t<Results>> || ...)) {
    const auto& exec = policy.space();
    const Queue queue = queue_of(ExecutionTraits<typename Plain::execution_space>::space, exec);
    start(Portable<Plain>{policy},
          Lent<Results>(std::forward<Results>(results), &queue, "a result", label.site()).get()...);
  } else {
    start(Portable<Plain>{policy}, std::forward<Results>(results)...);
  }
}

}  // namespace detail

namespace kokkos {

// Each takes what Kokkos's does. A policy that names no execution space follows the default space.

template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
void parallel_for(const detail::Label& label, const Policy& policy, const Functor& functor) {
  const auto& given = detail::kokkos_policy<Functor>(policy);
  detail::run_launch(detail::AsInKokkos{}, label,
                     detail::Portable<std::decay_t<decltype(given)>>{given}, functor,
                     detail::ForPattern{});
}

template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
void parallel_for(const Policy& policy, const Functor& functor,
                  const detail::Label& label = {"", __builtin_FILE(), __builtin_LINE()}) {
  kokkos::parallel_for(label, policy, functor);
}

template <class Policy, class Functor, class... Results, detail::IfOuter<Policy> = 0>
void parallel_reduce(const detail::Label& label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  const auto start = [&](const auto& portable, auto&&... real) {
    detail::reduce(detail::AsInKokkos{}, label, portable, functor,
                   std::forward<decltype(real)>(real)...);
  };
  detail::launch_renamed<Functor>(label, policy, start, std::forward<Results>(results)...);
}

template <class Policy, class Functor, class Result, detail::IfOuter<Policy> = 0>
void parallel_reduce(const Policy& policy, const Functor& functor, Result&& result,
                     detail::Site site = detail::Site::here()) {
  kokkos::parallel_reduce({"", site.file, site.line}, policy, functor,
                          std::forward<Result>(result));
}

template <class Policy, class Functor, class... Results,
          std::enable_if_t<detail::is_outer_policy<Policy> && sizeof...(Results) != 1, int> = 0>
void parallel_reduce(const Policy& policy, const Functor& functor, Results&&... results) {
  kokkos::parallel_reduce({"", nullptr, 0}, policy, functor, std::forward<Results>(results)...);
}

template <class Policy, class Functor, class... Total, detail::IfOuter<Policy> = 0>
void parallel_scan(const detail::Label& label, const Policy& policy, const Functor& functor,
                   Total&&... total) {
  const auto start = [&](const auto& portable, auto&&... real) {
    detail::scan(detail::AsInKokkos{}, label, portable, functor,
                 std::forward<decltype(real)>(real)...);
  };
  detail::launch_renamed<Functor>(label, policy, start, std::forward<Total>(total)...);
}

template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
void parallel_scan(const Policy& policy, const Functor& functor,
                   detail::Site site = detail::Site::here()) {
  kokkos::parallel_scan({"", site.file, site.line}, policy, functor);
}

template <class Policy, class Functor, class Total, detail::IfOuter<Policy> = 0>
void parallel_scan(const Policy& policy, const Functor& functor, Total&& total,
                   detail::Site site = detail::Site::here()) {
  if constexpr (std::is_convertible_v<Total, detail::Label>) {
    kokkos::parallel_scan(total, policy, functor);  // as Kokkos 3 allows
  } else {
    kokkos::parallel_scan({"", site.file, site.line}, policy, functor, std::forward<Total>(total));
  }
}

// Inside a team's kernel they are Kokkos's own.

WHERRY_AS_CALLED
template <class Range, class Body, detail::IfNested<Range> = 0>
KOKKOS_FORCEINLINE_FUNCTION void parallel_for(const Range& range, const Body& body) {
  Kokkos::parallel_for(range, body);
}

WHERRY_AS_CALLED
template <class Range, class Body, class... Results, detail::IfNested<Range> = 0>
KOKKOS_FORCEINLINE_FUNCTION void parallel_reduce(const Range& range, const Body& body,
                                                 Results&&... results) {
  Kokkos::parallel_reduce(range, body, static_cast<Results&&>(results)...);
}

WHERRY_AS_CALLED
template <class Range, class Body, class... Total, detail::IfNested<Range> = 0>
KOKKOS_FORCEINLINE_FUNCTION void parallel_scan(const Range& range, const Body& body,
                                               Total&&... total) {
  Kokkos::parallel_scan(range, body, static_cast<Total&&>(total)...);
}

}  // namespace kokkos
}  // namespace wherry
