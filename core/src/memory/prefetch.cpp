#include <wherry/memory/detail/prefetch.hpp>

#include "memory/lease.hpp"
#include "space/backend.hpp"

namespace wherry::detail {
namespace {

Label prefetch_from_host_code(Site site) {
  Label user = Label::of_call("prefetch", site);
  require_host_code(user);
  return user;
}

void make_current(Source& source, const Queue& queue, const Label& user) {
  const Side side = side_of(queue.space);
  backend(side).enter(queue);
  Lease lease(user, side, Hold::call);
  lease.add(source, Access::in);
  lease.open(queue);
  lease.finish(Written::nothing);
}

}  // namespace

void prefetch_source(Source& source, Space space, Site site) {
  const Label user = prefetch_from_host_code(site);
  if (!is_built_in(space)) require_built_in(space, user.describe().c_str());
  if (space == Space::automatic) return;  // which goes to the data
  make_current(source, backend(side_of(space)).default_queue(), user);
}

void prefetch_source(Source& source, const Queue& queue, Site site) {
  make_current(source, queue, prefetch_from_host_code(site));
}

}  // namespace wherry::detail
