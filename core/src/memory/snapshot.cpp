#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/binding.hpp>
#include <wherry/memory/detail/copy.hpp>
#include <wherry/memory/detail/snapshot.hpp>

#include "diagnostics/text.hpp"
#include "space/backend.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {

void require_kokkos(const char* caller) {
  if (!kokkos_is_running()) {
    throw Error(std::string(caller) +
                " must be called between Kokkos::initialize and Kokkos::finalize.");
  }
}

void throw_no_room_for_snapshot(const Source& source) {
  throw OutOfMemory("a snapshot of " + source.name() + " needs " +
                    byte_count(source.shape().bytes()) + " of host memory, which is not free.");
}

void copy_to_host(const Region& to, Source& source) {
  const Queue queue = backend(Side::host).default_queue();
  Binding::reconcile_with_lenders(nullptr, source, Side::host, false);
  const Region& from = source.acquire(queue, true);
  (reaches(Side::host, from.memory) ? copy : counted_copy)(to, from, queue);
  source.release(queue, Written::nothing);
}

void copy_at_home(Source& tracked, Source& from) {
  require_kokkos("the copying constructor of wherry::Array");
  if (from.shape().size() == 0) return;
  Side home = Side::host;
  if (!from.is_current_on(home)) {
    home = from.is_current_on(Side::device) ? Side::device : Side::emulated;
  }
  const Queue queue = backend(home).default_queue();
  Binding::reconcile_with_lenders(nullptr, from, home, false);
  const Region& values = from.acquire(queue, true);
  copy(tracked.acquire(queue, false), values, queue);
  tracked.release(queue, Written::all);
  from.release(queue, Written::nothing);
}

}  // namespace wherry::detail
