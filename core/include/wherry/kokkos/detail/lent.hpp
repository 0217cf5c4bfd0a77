#pragma once

// Real Views that stand for renamed ones during a call of Kokkos's, without pinning them.

#include <optional>
#include <wherry/kokkos/view.hpp>

namespace wherry::detail {

/// Any other argument is passed on as it is.
template <class T, bool = is_renamed_view<std::decay_t<T>>>
class Lent {
 public:
  Lent(T&& argument, const Queue* /*instance*/, const char* /*function*/, CallSite /*site*/ = {})
      : argument_(std::forward<T>(argument)) {}
  T&& get() const { return std::forward<T>(argument_); }

 private:
  T&& argument_;
};

template <class T>
class Lent<T, true> {
  using View = std::decay_t<T>;

 public:
  Lent(const View& view, const Queue* instance, const char* function, CallSite site = {})
      : lent_(SourceTraits<View>::open(view), !std::is_const_v<typename View::value_type>, instance,
              function, site),
        real_(ViewAccess::at(view, lent_.data())) {}
  Real<View>& get() const { return real_; }

 private:
  LentView lent_;
  mutable Real<View> real_;
};

/// Returns `call(arguments...)`, with a real View for each renamed one. If the first is an
/// instance, the call works on that.
template <class Call, class First, class... Rest>
decltype(auto) with_real_views(const char* function, const Call& call, First&& first,
                               Rest&&... rest) {
  std::optional<Queue> queue;
  if constexpr (is_instance<std::decay_t<First>>)
    queue = queue_of(ExecutionTraits<std::decay_t<First>>::space, first);
  const Queue* const instance = queue ? &*queue : nullptr;
  return call(Lent<First>(std::forward<First>(first), instance, function).get(),
              Lent<Rest>(std::forward<Rest>(rest), instance, function).get()...);
}

}  // namespace wherry::detail
