#pragma once

// Every difference between Kokkos versions is decided here.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <wherry/config.hpp>

/// Code, in double parentheses, that is left out of device code. It must not instantiate a kernel.
#if KOKKOS_VERSION >= 30600
#define WHERRY_ON_HOST(code) KOKKOS_IF_ON_HOST(code)
#elif defined(KOKKOS_ACTIVE_EXECUTION_MEMORY_SPACE_HOST)
#define WHERRY_UNWRAP(...) __VA_ARGS__
#define WHERRY_ON_HOST(code) \
  { WHERRY_UNWRAP code }
#else
#define WHERRY_ON_HOST(code) \
  {}
#endif

namespace wherry::detail::compat {

/// Old Kokkos sees only a `join` that takes volatile references, and silently adds without one.
inline constexpr bool needs_volatile_join = KOKKOS_VERSION < 30700;

/// Old Kokkos cannot take a reduction's value type from the result argument.
inline constexpr bool needs_value_type = KOKKOS_VERSION < 40200;

/// Old Kokkos, unless edited, counts the iterations of a device scan in an `int`.
inline constexpr bool device_scan_counts_in_int =
    KOKKOS_VERSION < 40000 && !config::kokkos_is_embedded;

/// Whether team scratch can use the larger shared memory that a kernel has to ask for.
inline constexpr bool opts_in_to_shared_memory = KOKKOS_VERSION >= 50200;

/// Old Kokkos keeps its OpenMP state with the initialising thread.
inline constexpr bool openmp_is_tied_to_one_thread = KOKKOS_VERSION < 40000;

#if KOKKOS_VERSION < 40000
template <class OpenMP>
bool openmp_is_out_of_reach() {
  return OpenMP::in_parallel();
}

/// Old Kokkos has one instance of each host space.
template <class HostExec>
std::uintptr_t host_instance_id(const HostExec& /*exec*/) {
  return 0;
}
#else
template <class OpenMP>
bool openmp_is_out_of_reach() {
  return false;
}

template <class HostExec>
std::uintptr_t host_instance_id(const HostExec& exec) {
  return Kokkos::Tools::Experimental::device_id(exec);
}
#endif

/// When old Kokkos throws while it sets a kernel up, it leaves reference counting off for this
/// thread's Views. The next dispatch turns it on again.
inline constexpr bool throws_with_counting_off = KOKKOS_VERSION < 40400;

/// The size of the allocation that begins with the View's first element, or 0. Kokkos has no
/// public way to ask, so where this member goes away the answer is always 0, which is safe.
template <class View>
auto allocation_size(const View& view, int /*preferred*/)
    -> decltype(view.impl_track().template get_record<void>()->size()) {
  const auto* record = view.impl_track().template get_record<void>();
  return record != nullptr && record->data() == view.data() ? record->size() : 0;
}
template <class View>
std::size_t allocation_size(const View& /*view*/, long /*fallback*/) {
  return 0;
}

}  // namespace wherry::detail::compat
