#include "space/runtime.hpp"

#include <mutex>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry {

void fence() {
  if (detail::kokkos_is_running()) Kokkos::fence();
}

namespace detail {

struct DoNothing {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

bool kokkos_is_running() { return Kokkos::is_initialized(); }

void at_kokkos_finalize(void (*hook)()) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Kokkos::push_finalize_hook(hook);
}

Space kokkos_default_space() { return ExecutionTraits<Kokkos::DefaultExecutionSpace>::space; }

void recover_from_failed_dispatch() {
  if constexpr (compat::throws_with_counting_off) {
    Kokkos::parallel_for("wherry::recover", Kokkos::RangePolicy<PlainHostExec>(0, 0), DoNothing{});
  }
}

}  // namespace detail
}  // namespace wherry
