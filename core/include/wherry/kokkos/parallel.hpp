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

/// Starts a `Call` with a real View for each result that is a renamed one.
template <class Call>
struct WithRealResults {
  template <class Policy, class Functor, class... Results>
  static void start(AsInKokkos where, const Label& label, const Policy& policy,
                    const Functor& functor, Results&&... results) {
    if constexpr ((is_renamed_view<std::decay_t<Results>> || ...)) {
      const auto& exec = policy.space();
      const Queue queue = queue_of(ExecutionTraits<typename Policy::execution_space>::space, exec);
      Call::start(
          where, label, Portable<Policy>{policy}, functor,
          Lent<Results>(std::forward<Results>(results), &queue, "a result", label.site()).get()...);
    } else {
      Call::start(where, label, Portable<Policy>{policy}, functor,
                  std::forward<Results>(results)...);
    }
  }
};

template <class Call, class Policy, class Functor, class... Results>
void launch_renamed(const Label& label, const Policy& policy, const Functor& functor,
                    Results&&... results) {
  start_or_record<WithRealResults<Call>>(AsInKokkos{}, label, kokkos_policy<Functor>(policy),
                                         functor, std::forward<Results>(results)...);
}

}  // namespace detail

namespace kokkos {

struct ParallelForFunction {
  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor) const {
    detail::launch_renamed<detail::Loop>(label, policy, functor);
  }

  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor,
                  const Label& label = {"", __builtin_FILE(), __builtin_LINE()}) const {
    (*this)(label, policy, functor);
  }

  WHERRY_AS_CALLED
  template <class Range, class Body, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body) const {
    Kokkos::parallel_for(range, body);
  }
};

struct ParallelReduceFunction {
  template <class Policy, class Functor, class... Results, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor,
                  Results&&... results) const {
    detail::launch_renamed<detail::Reduce>(label, policy, functor,
                                           std::forward<Results>(results)...);
  }

  template <class Policy, class Functor, class Result, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor, Result&& result,
                  CallSite site = CallSite::here()) const {
    (*this)({"", site.file, site.line}, policy, functor, std::forward<Result>(result));
  }

  template <class Policy, class Functor, class... Results,
            std::enable_if_t<detail::is_outer_policy<Policy> && sizeof...(Results) != 1, int> = 0>
  void operator()(const Policy& policy, const Functor& functor, Results&&... results) const {
    (*this)({"", nullptr, 0}, policy, functor, std::forward<Results>(results)...);
  }

  WHERRY_AS_CALLED
  template <class Range, class Body, class... Results, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body,
                                              Results&&... results) const {
    Kokkos::parallel_reduce(range, body, static_cast<Results&&>(results)...);
  }
};

struct ParallelScanFunction {
  template <class Policy, class Functor, class... Total, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor,
                  Total&&... total) const {
    detail::launch_renamed<detail::Scan>(label, policy, functor, std::forward<Total>(total)...);
  }

  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor,
                  CallSite site = CallSite::here()) const {
    (*this)({"", site.file, site.line}, policy, functor);
  }

  template <class Policy, class Functor, class Total, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor, Total&& total,
                  CallSite site = CallSite::here()) const {
    if constexpr (std::is_convertible_v<Total, Label>) {
      (*this)(total, policy, functor);  // as Kokkos 3 allows
    } else {
      (*this)({"", site.file, site.line}, policy, functor, std::forward<Total>(total));
    }
  }

  WHERRY_AS_CALLED
  template <class Range, class Body, class... Total, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body,
                                              Total&&... total) const {
    Kokkos::parallel_scan(range, body, static_cast<Total&&>(total)...);
  }
};

// Each takes what Kokkos's does, and inside a team's kernel it is Kokkos's own. They are objects,
// or a call that is looked up by its arguments would find both these and Kokkos's.
WHERRY_FUNCTION_OBJECT ParallelForFunction parallel_for{};
WHERRY_FUNCTION_OBJECT ParallelReduceFunction parallel_reduce{};
WHERRY_FUNCTION_OBJECT ParallelScanFunction parallel_scan{};

/// Kokkos's, which a `Graph` records too.
inline void fence(const std::string& label = "wherry::kokkos::fence") {
  detail::is_recording() ? wherry::fence() : detail::compat::fence(label);
}

}  // namespace kokkos
}  // namespace wherry
