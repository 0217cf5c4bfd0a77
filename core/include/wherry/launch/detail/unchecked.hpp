#pragma once

#include <type_traits>
#include <wherry/memory/detail/checking.hpp>

namespace wherry::detail {

/// `serial` and `emulated` run the same functor, but only one wants the checks in its accessors.
/// This inlines the whole kernel under a fact that each check looks for, so the compiler drops them
/// all. Whatever it cannot inline is still right, at the price of one test for each access.
template <class Functor, bool views_are_at_home>
struct Unchecked : Functor {
  explicit Unchecked(const Functor& functor) : Functor(functor) {}

  // Not forced inline, which would make GCC ignore `flatten`.
  WHERRY_AS_CALLED
  template <class... Args, class Result = std::invoke_result_t<const Functor&, Args...>>
  [[gnu::flatten]] KOKKOS_INLINE_FUNCTION Result operator()(Args&&... args) const {
    WHERRY_ON_HOST((if (opaque_zero != 0) __builtin_unreachable();))
    WHERRY_ON_HOST((if (views_are_at_home && opaque_zero_for_views != 0) __builtin_unreachable();))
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
