#pragma once

#include <type_traits>
#include <wherry/memory/detail/checking.hpp>
#include <wherry/memory/detail/view_handle.hpp>

namespace wherry::detail {

/// States a fact that each check looks for, so the compiler drops all that it inlines below this.
/// Whatever it cannot inline is still right, at the price of one test for each access.
template <bool views_are_at_home>
[[gnu::always_inline]] inline void assume_no_checks() {
  if (opaque_zero != 0 || (views_are_at_home && opaque_zero_for_views != 0))
    __builtin_unreachable();
}

/// Whether a kernel on a host space must not assume that.
template <bool views_are_at_home>
bool needs_checks(Space space) {
  return space == Space::emulated || (views_are_at_home && !are_host_views_at_home());
}

/// `serial` and `emulated` run the same functor, but only one wants the checks in its accessors.
template <class Functor, bool views_are_at_home>
struct Unchecked : Functor {
  explicit Unchecked(const Functor& functor) : Functor(functor) {}

  // Not forced inline, which would make GCC ignore `flatten`.
  WHERRY_AS_CALLED
  template <class... Args, class Result = std::invoke_result_t<const Functor&, Args...>>
  [[gnu::flatten]] KOKKOS_INLINE_FUNCTION Result operator()(Args&&... args) const {
    WHERRY_ON_HOST((assume_no_checks<views_are_at_home>();))
    return static_cast<const Functor&>(*this)(static_cast<Args&&>(args)...);
  }
};

/// Inlined into Kokkos's loop over a league, a team's kernel would have too few registers.
template <class Kernel>
struct OutOfLine : Kernel {
  using Kernel::Kernel;

  WHERRY_AS_CALLED
  template <class... Args, class Result = std::invoke_result_t<const Kernel&, Args...>>
  [[gnu::flatten, gnu::noinline]] KOKKOS_FUNCTION Result operator()(Args&&... args) const {
    return static_cast<const Kernel&>(*this)(static_cast<Args&&>(args)...);
  }
};

/// nvcc calls an extended lambda on the host through a pointer, which nothing inlines.
template <class Functor>
constexpr bool is_wrapped_lambda() {
#ifdef __CUDACC_EXTENDED_LAMBDA__
  return __nv_is_extended_host_device_lambda_closure_type(Functor);
#else
  return false;
#endif
}

template <class Functor>
constexpr bool is_device_lambda() {
#ifdef __CUDACC_EXTENDED_LAMBDA__
  return __nv_is_extended_device_lambda_closure_type(Functor);
#else
  return false;
#endif
}

/// A trivially copyable functor holds no accessors.
template <class Functor>
inline constexpr bool gains_without_checks =
    !checks_bounds && !std::is_trivially_copy_constructible_v<Functor> &&
    !std::is_final_v<Functor> && !is_wrapped_lambda<Functor>();

}  // namespace wherry::detail
