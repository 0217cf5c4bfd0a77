#pragma once

// Every launch passes through here, so that a `Graph` can keep it for later.

#include <wherry/launch/detail/reducers.hpp>
#include <wherry/memory/detail/source_traits.hpp>
#include <wherry/space/detail/recording.hpp>

namespace wherry::detail {

template <class Reducer>
using ScalarQuery = decltype(std::declval<const Reducer&>().references_scalar());

/// Whether it is a handle, so that its copy leads to the same memory.
template <class Result>
inline constexpr bool is_handle = is_reducer<std::decay_t<Result>> ||
                                  (is_source<Result> && !is_vector<std::decay_t<Result>>);

/// A reducer may have been made from a variable, which the body of a `Graph` would read too early.
template <class Result>
void require_lasting([[maybe_unused]] const Label& label, [[maybe_unused]] const Result& result) {
  if constexpr (is_valid<ScalarQuery, Result>) {
    if (result.references_scalar()) refuse_recorded_result(label);
  } else if constexpr (is_reducer<Result> && !is_into<Result>) {
    const auto view = result.view();
    if (view.use_count() == 0 && region_of(view).memory == Memory::host)
      refuse_recorded_result(label);
  }
}

/// So that a call and its replay share their code.
template <class Result>
std::conditional_t<is_handle<Result>, const Result&, Result&> as_const_if_handle(Result& result) {
  return result;
}

/// Calls `Call::start` with these arguments now, or in each run of the graph that is recording.
template <class Call, class Where, class Policy, class Functor, class... Results>
void start_or_record(const Where& where, const Label& label, const Policy& policy,
                     const Functor& functor, Results&&... results) {
  if (!is_recording())
    return Call::start(where, label, policy, functor, std::forward<Results>(results)...);
  if constexpr ((is_handle<Results> && ...)) {
    (require_lasting(label, results), ...);
    record(label, [=](const Label& as) { Call::start(where, as, policy, functor, results...); });
  } else {
    refuse_recorded_result(label);
  }
}

}  // namespace wherry::detail
