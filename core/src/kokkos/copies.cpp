#include <wherry/kokkos/detail/copies.hpp>

#include "base/release_or_abort.hpp"
#include "device/backend.hpp"
#include "kokkos/fill.hpp"
#include "kokkos/sides.hpp"
#include "launch/locks.hpp"
#include "tracking/location.hpp"
#include "tracking/sources/view_allocation.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

Side own_side(Source& source) {
  const ViewAllocation* const view = source.allocation();
  return side_holding(view != nullptr ? view->kind.memory : source.shape().memory);
}

bool are_the_same_elements(Source& a, Source& b) {
  Claim of_a;
  Claim of_b;
  ResidentPart home_of_a;
  ResidentPart home_of_b;
  const Part& in_a = locate(a, of_a, nullptr, home_of_a);
  const Part& in_b = locate(b, of_b, nullptr, home_of_b);
  return of_a.storage == of_b.storage && in_a.offset == in_b.offset &&
         same_pattern(in_a.shape, in_b.shape);
}

/// Calls `write(side)`, or `write(Side::host)` if the device has no room.
template <class Write>
void write_view(Source& to, const Queue* instance, const Write& write) {
  if (instance != nullptr) backend(side_of(instance->space)).enter(*instance);
  const MemoryShare holds_data_while_it_waits(0);
  const Side side = side_for_writing(to);
  try {
    write(side);
  } catch (const OutOfMemory&) {
    if (side == Side::host || !to.is_tracked()) throw;
    write(Side::host);
  }
  if (instance == nullptr && queues_work(side)) wait_for_device();
}

}  // namespace

Side side_for_writing(Source& source) {
  const ViewAllocation* const view = source.allocation();
  const bool follows = view != nullptr && view->kind.follows && !view->is_pinned();
  return follows && default_space() != Space::automatic ? side_of(default_space())
                                                        : own_side(source);
}

Side side_for_reading(Source& source, Side preferred) {
  const bool can_move = !source.is_plain() || is_under_a_resident(source.shape());
  return can_move ? nearest_side(source, preferred) : own_side(source);
}

Queue queue_on(Side side, const Queue* instance) {
  return instance != nullptr ? queue_for(side, *instance) : backend(side).default_queue();
}

void copy_leased(const Region& to, const Region& from, const Source& subject, const Queue* instance,
                 const Label& user, const char* reason) {
  const auto is_on_host = [](const Region& region) { return reaches(Side::host, region.memory); };
  const bool has_device_end = to.memory == Memory::device || from.memory == Memory::device;
  const Queue queue = queue_on(has_device_end ? Side::device : Side::host, instance);
  if (to.memory == from.memory) return traced_on(queue, [&] { copy(to, from, queue); });
  if (is_on_host(to) && is_on_host(from)) return copy(to, from, queue);
  if (is_capturing(queue)) throw_captured(user, "copy " + subject.name());
  recorded_copy(to, from, queue, {subject_of(subject), user, Cause::other, reason});
}

void copy_view(Source& to, Source& from, const Queue* instance, CallSite site) {
  const Label user = Label::of_call("deep_copy", site);
  require_host_code(user);
  if (instance == nullptr) fence();
  if (!to.is_allocated() && !from.is_allocated()) return;
  require_same_shape(user, to, from);
  if (to.shape().size() == 0 || are_the_same_elements(to, from)) return;

  write_view(to, instance, [&](Side side) {
    Lease read(user, queue_on(side_for_reading(from, side), instance));
    Lease written(user, queue_on(side, instance));
    read.add(from, Access::in);
    written.add(to, Access::overwrite);
    // Never waits for one while it holds the other.
    for (int tries = 1; read.open(), !written.try_to_open(); ++tries) {
      read.finish(Written::nothing);
      back_off(tries);
    }
    written.record(Written::about_to);
    // The report knows the data by its name on the device, and not by its mirror's.
    const bool lands_on_host = reaches(Side::host, written.region(0).memory);
    copy_leased(written.region(0), read.region(0), lands_on_host ? from : to, instance, user,
                "the program copied it");
    read.finish(Written::nothing);
    written.finish(Written::all);
  });
}

void fill_view(Source& to, const void* value, const Queue* instance, CallSite site) {
  const Label user = Label::of_call("deep_copy", site);
  require_host_code(user);
  if (instance == nullptr) fence();
  if (to.shape().size() == 0) return;
  write_view(to, instance, [&](Side side) {
    const bool is_managed = to.shape().memory == Memory::managed;
    const Queue queue = queue_on(is_managed ? Side::device : side, instance);
    Lease lease(user, queue);
    lease.add(to, Access::overwrite);
    lease.open();
    lease.record(Written::about_to);
    const auto* const bytes = static_cast<const std::byte*>(value);
    traced_on(queue, [&] { fill(lease.region(0), bytes, queue); });
    if (is_managed && instance == nullptr) wait_for_device();
    lease.finish(Written::all);
  });
}

/// Without a device, the host's own kernels reach the buffers of `emulated` too.
struct LentView::State {
  State(SourceRef given, const Queue* instance, const char* function, CallSite site)
      : source(std::move(given)),
        user(Label::of_call(function, site)),
        lease(user,
              queue_on(has_device ? own_side(*source) : side_for_writing(*source), instance)) {}

  MemoryShare holds_data_while_it_waits{0};
  SourceRef source;
  Label user;
  Lease lease;
};

LentView::LentView(SourceRef source, bool writes, const Queue* instance, const char* function,
                   CallSite site)
    : state_(std::make_unique<State>(std::move(source), instance, function, site)) {
  require_host_code(state_->user);
  state_->lease.add(*state_->source, writes ? Access::inout : Access::in);
  state_->lease.open();
  state_->lease.record(Written::about_to);
}

LentView::~LentView() {
  release_or_abort("a View that Kokkos used", [&] { state_->lease.finish(Written::all); });
}

void* LentView::data() const { return state_->lease.region(0).data; }

}  // namespace wherry::detail
