#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/launch/detail/policy_checks.hpp>

#include "binding/binding.hpp"
#include "binding/messages.hpp"
#include "binding/raw_data.hpp"
#include "binding/selection.hpp"
#include "device/host_threads.hpp"
#include "device/profiler.hpp"
#include "device/runtime.hpp"
#include "launch/locks.hpp"
#include "placement/placement.hpp"
#include "tracking/call_trace.hpp"
#include "tracking/loan.hpp"
#include "tracking/sources/view_allocation.hpp"

namespace wherry::detail {

struct Launch::UserCode {
  explicit UserCode(Space on) : space(on) {}

  Space space;
  MemoryShare alone{1};
  std::optional<ProfiledRegion> region;
  std::optional<Loan> loan;
};

Launch::Launch(const Label& label, const char* function) : workunit_{label, function} {
  require_host_code(label);
}

Launch::~Launch() = default;

void Launch::select(const FunctorBytes& functor) {
  functor_ = functor;
  has_stated_uses_ = keep_to_stated_uses(slots_);
}

/// What is wrong with running there, for a launch that cannot use all of its data in place.
void Launch::review_data(Space space) {
  if (tries_ > 0) return;
  // A result may be an element of a View that is about to leave the host.
  for (int i = 0; side_of(space) != Side::host && i < slots_.result_count; ++i) {
    if (slots_.results[i].tracked != nullptr) continue;
    const std::byte* const result = slots_.results[i].region.data;
    const ViewAllocation* const view = ViewAllocation::around(result);
    const auto has_it = [&](const Slot& slot) { return slot.source->allocation() == view; };
    if (view != nullptr && std::any_of(slots_.begin(), slots_.end(), has_it))
      pin_view_around(result);
  }
  if (space == Space::emulated) review_raw_data(label(), functor_, slots_);
  for (const Slot& slot : slots_) {
    if (slot.demand->home == Home::none) continue;
    if (slot.source->allocation()->kind.holds_views && side_of(space) != Side::host) {
      refuse("runs on " + std::string(space_name(space)) + ", but the elements of " +
             slot.source->name() +
             " hold Views, which Wherry cannot move there. Make those Kokkos::Views, or capture "
             "each of them itself.");
    }
    if (!is_excused_) report_moved_view(label(), space, *slot.source, *slot.demand);
  }
}

void Launch::let_go() {
  if (user_code_ != nullptr) user_code_.reset();
  instance_.unlock();
}

/// A lack of memory is final only if there is no other way to run the launch.
template <class Step>
bool Launch::try_step(const Step& step) {
  const auto cancel = [&] {
    std::exchange(binding_, nullptr)->cancel();
    let_go();
  };
  bool is_busy = true;
  try {
    if (step()) return true;
  } catch (const MemoryInUse&) {
    // Another thread's call will soon free some.
  } catch (const OutOfMemory&) {
    is_busy = false;
    had_no_room_ = binding_->can_stream_more();
    if (!had_no_room_ && (placement_ == nullptr || !placement_->give_up_device())) {
      cancel();
      throw;
    }
  } catch (...) {
    cancel();
    throw;
  }
  cancel();
  if (is_busy) {
    back_off(++tries_);
  } else if (!had_no_room_) {
    placement_.reset();
    space_.reset();
  }
  return false;
}

/// Returns false where the trace needs to hear nothing of the data.
bool Launch::start_trace(const Queue& queue, Work work) {
  if (side_of(queue.space) != Side::device) KernelTrace::note_obstacle("it runs on the host");
  // It would list no data, and so miss a resize that gives it work.
  if (work == Work::nothing) KernelTrace::note_obstacle("it has nothing to do");
  CallTrace& trace = *CallTrace::of_this_call();
  if (trace.obstacle != nullptr) return false;
  trace.queue = queue.id;
  trace.has_unknown_uses |= slots_.slot_count == 0 || points_to_the_device(functor_, slots_);
  return true;
}

bool Launch::lease(const Queue& queue, Work work) {
  if (real_space_of(queue) == Space::openmp && is_forked_child()) refuse_openmp_here(*this);
  if (queues_work(side_of(queue.space))) backend(Side::device).enter(queue);
  is_threaded_ = real_space_of(queue) == Space::openmp && !in_thread_team();
  if (work == Work::user_code) user_code_ = std::make_unique<UserCode>(queue.space);
  instance_ = lock_instance(queue);
  if (placement_ != nullptr) placement_->start(queue);

  const CallData data{slots_.slots, work == Work::nothing ? 0 : slots_.slot_count, slots_.results,
                      slots_.result_count};
  const bool is_traced = KernelTrace::current != nullptr && start_trace(queue, work);
  if (!is_traced && (queue.space != Space::emulated || work == Work::nothing)) {
    if (data.slot_count + data.result_count == 0) return true;
    is_published_ = try_to_bind_in_place(
        data, queue, work == Work::user_code ? nullptr : instance_.mutex(), label());
    if (is_published_) return true;
  }
  try {
    if (data.slot_count > 0) review_data(queue.space);
  } catch (...) {
    let_go();
    throw;
  }
  binding_ = std::make_unique<Binding>(workunit_, queue, data, slots_.map_points(),
                                       work == Work::hooks_only);
  return try_step([&] { return binding_->try_to_lease(had_no_room_); });
}

bool Launch::try_to_stage() {
  std::optional<MismatchScope> excused;
  if (is_excused_) excused.emplace(Mismatch::copy);
  return try_step([&] {
    binding_->stage();
    return true;
  });
}

void Launch::begin_work() {
  KernelTrace::listen(true);
  if (placement_ != nullptr) placement_->kernel_begins();
  if (user_code_ == nullptr) return enter_kernel(label(), is_threaded_);
  user_code_->region.emplace(label());
  user_code_->loan.emplace(slots_, user_code_->space,
                           binding_ != nullptr ? &binding_->lease() : nullptr,
                           [this](const Region& region) {
                             if (binding_ != nullptr) binding_->expect_write(region);
                           });
}

void Launch::finish(bool succeeded) {
  KernelTrace::listen(false);
  leave_kernel();
  if (is_published_) withdraw();
  const bool is_timed = placement_ != nullptr && succeeded;
  if (is_timed) placement_->kernel_is_queued();
  let_go();
  if (binding_ != nullptr) std::exchange(binding_, nullptr)->finish(succeeded, instance_.mutex());
  if (is_timed) placement_->finish();
}

ChunkedTransfer* Launch::stream() const {
  return binding_ != nullptr ? binding_->stream() : nullptr;
}

void Launch::deliver_result(const Region& to, const void* packed, const Queue& queue) const {
  detail::deliver_result(to, packed, queue, label());
}

void Launch::keep_result(const Region& result) {
  if (binding_ != nullptr) binding_->keep_result(result);
}

void Launch::require_no_capture(const Queue& queue) const {
  if (is_capturing(queue))
    throw_captured(label(), "wait for its result, and store it from the host");
}

void Launch::refuse(const std::string& cause) const {
  throw SpaceError(label().describe() + " " + cause);
}

}  // namespace wherry::detail
