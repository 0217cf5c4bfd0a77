#include <wherry/memory/detail/prefetch.hpp>

#include "memory/lease.hpp"
#include "space/backend.hpp"

namespace wherry::detail {

void prefetch_source(Source& source, Space space, Site site) {
  const Label user = Label::of_call("prefetch", site);
  require_host_code(user);
  if (!is_built_in(space)) require_built_in(space, user.describe().c_str());
  if (space == Space::automatic) return;  // which goes to the data
  prefetch_source(source, backend(side_of(space)).default_queue(), site);
}

void prefetch_source(Source& source, const Queue& queue, Site site) {
  const Label user = Label::of_call("prefetch", site);
  require_host_code(user);
  const Side side = side_of(queue.space);
  backend(side).enter(queue);
  Lease lease(user, side, Hold::call);
  lease.add(source, Access::in);
  lease.open(queue);
  lease.finish(Written::nothing);
}

}  // namespace wherry::detail
