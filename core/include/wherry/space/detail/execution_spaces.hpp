#pragma once

// The one place that lists the spaces for templates.

#include <type_traits>
#include <wherry/space/detail/traits.hpp>

#ifdef KOKKOS_ENABLE_SERIAL
#include <wherry/backends/serial.hpp>
#endif
#ifdef KOKKOS_ENABLE_OPENMP
#include <wherry/backends/openmp.hpp>
#endif
#ifdef KOKKOS_ENABLE_CUDA
#include <wherry/backends/cuda.hpp>
#endif

namespace wherry::detail {

/// Runs `serial` and `emulated`, and `openmp` where its threads are out of reach.
#ifdef KOKKOS_ENABLE_SERIAL
using PlainHostExec = Kokkos::Serial;
#else
using PlainHostExec = Kokkos::DefaultHostExecutionSpace;
#endif

/// That of the configured back end.
using ConfiguredExec =
    std::conditional_t<configured == device_space, Kokkos::DefaultExecutionSpace,
                       std::conditional_t<configured == Space::serial, PlainHostExec,
                                          Kokkos::DefaultHostExecutionSpace>>;

/// Returns `fn(exec)` for the default instance that runs `space`.
template <class Fn>
// NOLINTNEXTLINE(misc-no-recursion): `fn` may start again on another space
decltype(auto) on_space([[maybe_unused]] Space space, const Fn& fn) {
#ifdef KOKKOS_ENABLE_CUDA
  if (space == Space::cuda) return fn(Kokkos::Cuda{});
#endif
#if defined(KOKKOS_ENABLE_OPENMP) && defined(KOKKOS_ENABLE_SERIAL)
  if (space == Space::openmp && !compat::openmp_is_out_of_reach<Kokkos::OpenMP>() &&
      !is_forked_child()) {
    return fn(Kokkos::OpenMP{});
  }
#endif
  return fn(PlainHostExec{});
}

/// The queue refers to `exec`, which must outlive it.
template <class Exec>
Queue queue_of(Space space, const Exec& exec) {
  const Space runs_on = space == Space::emulated ? space : ExecutionTraits<Exec>::space;
  return {runs_on, ExecutionTraits<Exec>::instance_id(exec), &exec,
          ExecutionTraits<Exec>::space == Space::openmp};
}

/// Calls `fn(exec)` for the instance of a queue that `queue_of` made for a host space or
/// `emulated`.
template <class Fn>
void on_host_instance(const Queue& queue, const Fn& fn) {
#if defined(KOKKOS_ENABLE_OPENMP) && defined(KOKKOS_ENABLE_SERIAL)
  if (queue.is_threaded) return fn(*static_cast<const Kokkos::OpenMP*>(queue.instance));
#endif
  fn(*static_cast<const PlainHostExec*>(queue.instance));
}

template <class T>
inline constexpr bool is_instance = Kokkos::is_execution_space<T>::value;

/// What may stand as the `where` of a call.
template <class T>
inline constexpr bool is_where = std::is_same_v<T, Space> || is_instance<T>;

}  // namespace wherry::detail
