#include <cstdio>
#include <wherry/memory/detail/guard.hpp>

#include "base/release_or_abort.hpp"
#include "base/text.hpp"
#include "device/runtime.hpp"
#include "tracking/eviction.hpp"
#include "tracking/lease.hpp"
#include "tracking/location.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {

struct Guard::State {
  State(SourceRef given, bool is_writer, CallSite site)
      : source(std::move(given)),
        writes(is_writer),
        user(Label::of_call(writes ? "host_write" : "host_read", site)),
        lease(user, queue, Hold::guard) {}

  void stage(std::size_t alignment);
  void end();

  SourceRef source;
  bool writes;
  Label user;
  Queue queue = backend(Side::host).default_queue();
  Lease lease;
  int run = kokkos_run();
  Region region{};
  Buffer copy;  // of data that the host cannot use in place
  std::optional<Purpose> copy_back;
};

void Guard::State::stage(std::size_t alignment) {
  lease.note_copy(0);
  const Region& original = lease.region(0);
  const bool is_away = !reaches(Side::host, original.memory);
  std::size_t room = original.bytes() + alignment;
  copy = buffer_for("the copy of " + source->name(), static_cast<std::int64_t>(room), queue, user);
  void* start = copy.data();
  region = packed(original, Order::any);
  region.data = static_cast<std::byte*>(std::align(alignment, original.bytes(), start, room));
  region.memory = Memory::host;
  recorded_copy(
      region, original, queue,
      {subject_of(*source), user, is_away ? Cause::borrowed_input : Cause::converted_input,
       is_away ? "it is borrowed and lives in " + memory_space_name(Side::device)
               : "it is not aligned as its type needs"});
  if (writes)
    copy_back.emplace(
        Purpose{subject_of(*source), user, Cause::other, "the guard's copy of it was written"});
}

void Guard::State::end() {
  if (run != kokkos_run() || !kokkos_is_running()) {
    if (!copy_back) return;
    std::fprintf(stderr, "wherry: warning: %s outlived Kokkos, so its writes to %s are lost.\n",
                 user.describe().c_str(), shown_name(copy_back->subject).c_str());
    return;
  }
  if (copy_back) recorded_copy(lease.region(0), region, queue, *copy_back);
  lease.finish(Written::all);
}

Guard::Guard(SourceRef source, bool writes, std::size_t alignment, CallSite site)
    : state_(std::make_unique<State>(std::move(source), writes, site)) {
  State& state = *state_;
  require_host_code(state.user);
  state.lease.add(*state.source, writes ? Access::inout : Access::in);
  state.lease.open();
  const Region& region = state.region = state.lease.region(0);
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(region.data) % alignment == 0;
  if (region.size() > 0 && !(reaches(Side::host, region.memory) && is_aligned)) {
    state.stage(alignment);
  } else if (!state.source->is_tracked() && is_shared(locate(region.data))) {
    wait_for_device();
  }
  state.lease.record(Written::about_to);
}

Guard::Guard(Guard&& other) noexcept = default;

Guard& Guard::operator=(Guard&& other) noexcept {
  Guard replaced(std::move(other));
  std::swap(state_, replaced.state_);
  return *this;
}

Guard::~Guard() {
  release_or_abort("a host guard", [&] { release(); });
}

const Region& Guard::region() const { return state_->region; }

void Guard::release() {
  if (state_ != nullptr) state_->end();
  state_.reset();
}

void Guard::refuse_index(const std::int64_t* index) const {
  if (state_ == nullptr) throw AccessError("a host guard was indexed after its release.");
  throw AccessError("the guard of " + state_->user.describe() + " was given the index " +
                    tuple_text(index, state_->region.rank) + ", but " + state_->source->name() +
                    " has the shape " + state_->region.shape() + ".");
}

}  // namespace wherry::detail
