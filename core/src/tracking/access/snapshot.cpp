#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/snapshot.hpp>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "tracking/lease.hpp"
#include "tracking/location.hpp"
#include "transfer/copy.hpp"
#include "transfer/pool.hpp"

namespace wherry::detail {

void make_room_for_snapshot(const Source& source) {
  if (free_idle_host_memory()) return;
  throw OutOfMemory("a snapshot of " + source.name() + " needs " +
                    byte_count(source.shape().bytes()) + " of host memory, which is not free.");
}

void copy_to_host(const Region& to, Source& source, const Label& user) {
  const Queue queue = backend(Side::host).default_queue();
  Lease lease(user, queue, Hold::read);
  lease.add(source, Access::in);
  lease.open();
  const Region& from = lease.region(0);
  if (reaches(Side::host, from.memory)) {
    copy(to, from, queue);
  } else {
    recorded_copy(
        to, from, queue,
        {subject_of(source), user, Cause::other, "it lives in " + memory_space_name(Side::device)});
  }
  lease.finish(Written::nothing);
}

}  // namespace wherry::detail
