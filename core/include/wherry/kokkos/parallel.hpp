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

/// @addtogroup kokkos
/// @{

/// The type of the function object wherry::kokkos::parallel_for.
/// @see wherry::kokkos::parallel_for, for the errors and an example.
struct ParallelForFunction {
  /// Runs a parallel loop.
  /// @param label The name of this call in messages, reports and profilers.
  /// @param policy A count or a Kokkos execution policy.
  /// @param functor A functor as for `Kokkos::parallel_for`.
  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor) const {
    detail::launch_renamed<detail::Loop>(label, policy, functor);
  }

  /// Runs a parallel loop, with the label last or left out.
  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor,
                  const Label& label = {"", __builtin_FILE(), __builtin_LINE()}) const {
    (*this)(label, policy, functor);
  }

  /// Calls `Kokkos::parallel_for` on a nested range, such as a `TeamThreadRange`, inside a kernel.
  WHERRY_AS_CALLED
  template <class Range, class Body, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body) const {
    Kokkos::parallel_for(range, body);
  }
};

/// The type of the function object wherry::kokkos::parallel_reduce.
/// @see wherry::kokkos::parallel_reduce, for the errors and an example.
struct ParallelReduceFunction {
  /// Runs a parallel reduction.
  /// @param label The name of this call in messages, reports and profilers.
  /// @param policy A count or a Kokkos execution policy.
  /// @param functor A functor as for `Kokkos::parallel_reduce`.
  /// @param results Variables, Views or reducers, as in Kokkos.
  template <class Policy, class Functor, class... Results, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor,
                  Results&&... results) const {
    detail::launch_renamed<detail::Reduce>(label, policy, functor,
                                           std::forward<Results>(results)...);
  }

  /// Runs a parallel reduction with one result and no label.
  template <class Policy, class Functor, class Result, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor, Result&& result,
                  CallSite site = CallSite::here()) const {
    (*this)({"", site.file, site.line}, policy, functor, std::forward<Result>(result));
  }

  /// Runs a parallel reduction with no label, and with several results or none.
  template <class Policy, class Functor, class... Results,
            std::enable_if_t<detail::is_outer_policy<Policy> && sizeof...(Results) != 1, int> = 0>
  void operator()(const Policy& policy, const Functor& functor, Results&&... results) const {
    (*this)({"", nullptr, 0}, policy, functor, std::forward<Results>(results)...);
  }

  /// Calls `Kokkos::parallel_reduce` on a nested range inside a kernel.
  WHERRY_AS_CALLED
  template <class Range, class Body, class... Results, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body,
                                              Results&&... results) const {
    Kokkos::parallel_reduce(range, body, static_cast<Results&&>(results)...);
  }
};

/// The type of the function object wherry::kokkos::parallel_scan.
/// @see wherry::kokkos::parallel_scan, for the errors and an example.
struct ParallelScanFunction {
  /// Runs a parallel prefix scan.
  /// @param label The name of this call in messages, reports and profilers.
  /// @param policy A count or a `Kokkos::RangePolicy`.
  /// @param functor A functor as for `Kokkos::parallel_scan`.
  /// @param total An optional variable or View of rank 0, which receives the total.
  template <class Policy, class Functor, class... Total, detail::IfOuter<Policy> = 0>
  void operator()(const Label& label, const Policy& policy, const Functor& functor,
                  Total&&... total) const {
    detail::launch_renamed<detail::Scan>(label, policy, functor, std::forward<Total>(total)...);
  }

  /// Runs a parallel prefix scan with no label and no total.
  template <class Policy, class Functor, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor,
                  CallSite site = CallSite::here()) const {
    (*this)({"", site.file, site.line}, policy, functor);
  }

  /// Runs a parallel prefix scan with no label. As in Kokkos 3, `total` may be a label instead.
  template <class Policy, class Functor, class Total, detail::IfOuter<Policy> = 0>
  void operator()(const Policy& policy, const Functor& functor, Total&& total,
                  CallSite site = CallSite::here()) const {
    if constexpr (std::is_convertible_v<Total, Label>) {
      (*this)(total, policy, functor);  // as Kokkos 3 allows
    } else {
      (*this)({"", site.file, site.line}, policy, functor, std::forward<Total>(total));
    }
  }

  /// Calls `Kokkos::parallel_scan` on a nested range inside a kernel.
  WHERRY_AS_CALLED
  template <class Range, class Body, class... Total, detail::IfNested<Range> = 0>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Range& range, const Body& body,
                                              Total&&... total) const {
    Kokkos::parallel_scan(range, body, static_cast<Total&&>(total)...);
  }
};

// These are objects, or a call that is looked up by its arguments would find both these and
// Kokkos's.
/// Runs a parallel loop, and moves the functor's Views to the space that runs it.
///
/// It takes the arguments of `Kokkos::parallel_for`, and runs on Wherry's default space. It runs
/// where Kokkos would run it in these cases:
/// - The policy or the functor names an execution space, or the policy holds its own instance.
/// - The functor takes the team member of one space, or its teams are too large for the other.
/// - The functor holds no wherry::kokkos::View or accessor, or points to GPU memory in another way.
///
/// It throws what wherry::parallel_for() throws.
/// @hideinitializer
/// @par Example
/// @snippet kokkos_test.cpp View
WHERRY_FUNCTION_OBJECT ParallelForFunction parallel_for{};
/// Runs a parallel reduction. It takes the arguments of `Kokkos::parallel_reduce`.
///
/// It chooses its space as wherry::kokkos::parallel_for does, and throws what
/// wherry::parallel_reduce() throws.
/// @hideinitializer
/// @par Example
/// @snippet kokkos_test.cpp parallel_reduce
WHERRY_FUNCTION_OBJECT ParallelReduceFunction parallel_reduce{};
/// Runs a parallel prefix scan. It takes the arguments of `Kokkos::parallel_scan`.
///
/// It chooses its space as wherry::kokkos::parallel_for does, and throws what
/// wherry::parallel_scan() throws.
/// @hideinitializer
/// @par Example
/// @snippet kokkos_test.cpp parallel_scan
WHERRY_FUNCTION_OBJECT ParallelScanFunction parallel_scan{};

/// Waits for all work to finish, as `Kokkos::fence` does. A Graph can record this call.
/// @param label The name of the fence in profilers, if Kokkos's version supports one.
/// @par Example
/// @snippet kokkos_test.cpp parallel_scan
inline void fence(const std::string& label = "wherry::kokkos::fence") {
  detail::is_recording() ? wherry::fence() : detail::compat::fence(label);
}

/// @}

}  // namespace kokkos
}  // namespace wherry
