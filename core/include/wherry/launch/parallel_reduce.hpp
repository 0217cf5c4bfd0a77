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

/// Each result is a variable, an array, a pointer, a View or a reducer, in any memory, or an Array,
/// which stays where the kernel runs. With none, the functor's `final` takes the value. Throws a
/// `ShapeError` for a result with too few elements.
template <class Where, class Policy, class Functor, class... Results,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
void parallel_reduce(const Where& where, const Label& label, const Policy& policy,
                     const Functor& functor, Results&&... results) {
  detail::start_or_record<detail::Reduce>(where, label, detail::as_policy(policy), functor,
                                          std::forward<Results>(results)...);
}

template <class Policy, class Functor, class... Results>
void parallel_reduce(const Label& label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  detail::start_or_record<detail::Reduce>(detail::Anywhere{}, label, detail::as_policy(policy),
                                          functor, std::forward<Results>(results)...);
}

}  // namespace wherry
