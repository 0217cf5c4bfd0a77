#include <wherry/memory/detail/prefetch.hpp>

#include "device/backend.hpp"
#include "tracking/lease.hpp"

namespace wherry::detail {
namespace {

Label prefetch_from_host_code(CallSite site) {
  Label user = Label::of_call("prefetch", site);
  require_host_code(user);
  return user;
}

void prefetch_to(const Queue& queue, Source& source, const Label& user) {
  backend(side_of(queue.space)).enter(queue);
  make_current(source, queue, user, Hold::call);
}

}  // namespace

void prefetch_source(Source& source, Space space, CallSite site) {
  const Label user = prefetch_from_host_code(site);
  if (!is_built_in(space)) require_built_in(space, user.describe().c_str());
  if (space == Space::automatic) return;  // which goes to the data
  prefetch_to(backend(side_of(space)).default_queue(), source, user);
}

void prefetch_source(Source& source, const Queue& queue, CallSite site) {
  prefetch_to(queue, source, prefetch_from_host_code(site));
}

}  // namespace wherry::detail
