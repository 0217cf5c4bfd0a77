#pragma once

#include <wherry/launch/detail/reduce_to_one.hpp>
#include <wherry/launch/detail/reduce_to_several.hpp>

namespace wherry {
namespace detail {

struct Reduce {
  template <class Where, class Policy, class Functor, class... Results>
  static void start(const Where& where, const Label& label, const Policy& policy,
                    const Functor& functor, Results&&... results) {
    constexpr bool are_writable = (is_writable_result<Results> && ...);
    static_assert(
        are_writable,
        "wherry::parallel_reduce: a result is a plain variable, a View, an Array or a reducer");
    if constexpr (are_writable && sizeof...(Results) > 1) {
      reduce_to_several(where, label, policy, functor, std::index_sequence_for<Results...>{},
                        as_const_if_handle(results)...);
    } else if constexpr (are_writable) {
      reduce_to_one(where, label, policy, functor, as_const_if_handle(results)...);
    }
  }
};

}  // namespace detail

/// @addtogroup launches
/// @{

/// Runs a parallel reduction on the given space.
///
/// Results that the host can reach are ready when the call returns. A result that is an Array stays
/// where the kernel ran, and the call does not wait for it.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param policy Any policy that parallel_for() takes.
/// @param functor A functor as for `Kokkos::parallel_reduce`, which holds its data as accessors.
/// @param results Each is a variable, a C array, a pointer, a View, an Array or a reducer, in any
///   memory. If there is none, the functor's `final` receives the value.
/// @throws ShapeError if a result has fewer elements than the functor's `value_count`.
/// @throws Error if a result is a null pointer, or was never allocated. The errors of
///   parallel_for() apply here too.
/// @par Example
/// @snippet core_test.cpp parallel_reduce
template <class Where, class Policy, class Functor, class... Results,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_reduce(const Where& where, const Label& label, const Policy& policy,
                     const Functor& functor, Results&&... results) {
  detail::start_or_record<detail::Reduce>(where, label, detail::as_policy(policy), functor,
                                          std::forward<Results>(results)...);
}

/// Runs a parallel reduction on the default space.
///
/// It is otherwise like the overload above.
template <class Policy, class Functor, class... Results>
void parallel_reduce(const Label& label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  detail::start_or_record<detail::Reduce>(detail::Anywhere{}, label, detail::as_policy(policy),
                                          functor, std::forward<Results>(results)...);
}

/// @}

}  // namespace wherry
