#include "tracking/storage.hpp"

#include <atomic>

#include "base/text.hpp"
#include "tracking/eviction.hpp"
#include "tracking/eviction_line.hpp"
#include "tracking/whereabouts.hpp"
#include "transfer/geometry.hpp"
#include "transfer/recorded_copy.hpp"

namespace wherry::detail {
namespace {

/// Enough for a 3-D halo exchange with 26 neighbours, and few enough to scan at each launch.
constexpr std::size_t most_patches = 256;

Subject new_subject(const Source& like, const Region& shape) {
  static std::atomic<std::uintptr_t> serial{0};
  Subject subject = subject_of(like);
  subject.bytes = shape.bytes();
  subject.identity = ++serial;  // an address could be that of an earlier array
  return subject;
}

State at_home(Side home, const Label& keeper) {
  const std::string place = home == Side::host ? "the host" : space_name(device_space);
  return {State::bit(home),
          std::make_shared<const Writer>(
              Writer{"current only on " + place + " when " + keeper.describe() + " took it"})};
}

}  // namespace

Storage::Storage(const Source& like, const Region& shape)
    : subject_(new_subject(like, shape)),
      shape_(shape),
      grid_(shape),
      validity_(grid_.whole(), State{}) {}

Storage::Storage(const Source& home, const Label& keeper)
    : subject_(new_subject(home, home.shape())),
      shape_(ascending(home.shape())),
      home_(side_holding(shape_.memory)),
      keeper_(keeper.describe()),
      grid_(shape_),
      validity_(grid_.whole(), at_home(home_, keeper)) {
  replica(home_) = Buffer::borrowing(shape_.data, home_);
  replica(home_).mark(backend(home_).default_queue(), Touch::write);  // the application's kernels
  if (default_space() == Space::emulated) start_watching_home(keeper);
}

Storage::~Storage() {
  try {
    if (is_in_a_graph_ && !is_lost()) backend(Side::device).wait_for_all_queues();
  } catch (const Error&) {
    // The graph is still being captured, or the device has failed, which the next call reports.
  }
  for (const Side side : {Side::device, Side::emulated}) {
    replica(side) = Buffer();  // first: while it is in line, others wait for its memory
    forget_replica(*this, side);
  }
}

std::string Storage::describe_residence() const {
  return "only " + shown_name(subject_) + " of the shape " + shape_.shape() + " is under " +
         keeper_;
}

bool Storage::is_whole(const Part& part) const {
  return part.offset == 0 && same_pattern(part.shape, shape_);
}

std::optional<Part> Storage::reach_of(const Part& part) {
  if (is_whole(part)) return part;
  const std::int64_t end = part.offset + part.shape.span();
  if (part.offset < 0 || end > shape_.span()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (grid_.boxes_of(part) || refine_for(part)) return part;
  if (!is_packed(shape_, Order::any)) return std::nullopt;
  const std::int64_t size = shape_.element_size;
  const std::int64_t first = part.offset / size;
  const std::int64_t count = (end + size - 1) / size - first;
  return Part{first * size, {nullptr, Memory::host, 1, size, {count}, {1}}};
}

bool Storage::refine_for(const Part& part) {
  const Grid finer = grid_.refined_for(part);
  if (!finer.boxes_of(part)) return false;
  Patches patches;
  for (const Patch& patch : validity_.patches()) {
    const Boxes boxes = finer.boxes_of(grid_.part_at(patch.box)).value();
    for (const Box& box : boxes) patches.push_back({box, patch.state});
  }
  validity_ = Validity(finer.whole(), std::move(patches));
  all_of_grid_.front() = finer.whole();
  grid_ = finer;
  ++grid_version_;
  return true;
}

const Boxes& Storage::boxes_of(Claim& claim) {
  if (is_whole(claim.part)) return all_of_grid_;
  if (claim.grid_version != grid_version_) {
    claim.boxes = grid_.boxes_of(claim.part).value();
    claim.grid_version = grid_version_;
  }
  return claim.boxes;
}

Boxes Storage::boxes_of(const std::vector<Part>& parts) const {
  Boxes all;
  for (const Part& part : parts) {
    const Boxes boxes = grid_.boxes_of(part).value();
    all.insert(all.end(), boxes.begin(), boxes.end());
  }
  return all;
}

Region Storage::region_at(const Box& box, Side side) {
  return grid_.part_at(box).in(replica(side).data(), own_memory(side));
}

std::int64_t Storage::stale_bytes(const Part& part, Side side) {
  const std::lock_guard lock(mutex_);
  return stale_bytes_while_locked(part, side);
}

std::int64_t Storage::stale_bytes_while_locked(const Part& part, Side side) const {
  if (const State* state = validity_.uniform())
    return state->is_zero() || state->is_current_on(side) ? 0 : part.shape.bytes();
  return elements_to_copy(validity_.stale(grid_.boxes_of(part).value(), side)) *
         shape_.element_size;
}

void Storage::look_at(const Part& part, BySide<double>& stale, Usage& usage) {
  const std::lock_guard lock(mutex_);
  for (const Side side : {Side::host, Side::device})
    stale[side] = static_cast<double>(stale_bytes_while_locked(part, side));
  usage = usage_;
}

void Storage::count_use(const Claim& claim, Side side, bool reads) {
  usage_.add(side, static_cast<double>(claim.part.shape.bytes()), reads, claim.writes);
}

std::size_t Storage::patch_count() {
  const std::lock_guard lock(mutex_);
  return validity_.patches().size();
}

void Storage::make_replica(std::unique_lock<std::mutex>& lock, const Queue& queue,
                           const Label& user) {
  const Side side = side_of(queue.space);
  if (replica(side)) return;
  kokkos_run_ = kokkos_run();
  const Refreshing refreshing;
  const auto allocated = [&] {
    return buffer_for(shown_name(subject_), shape_.span(), queue, user);
  };
  if (side == Side::host) {
    replica(side) = allocated();
    return;
  }
  lock.unlock();  // making room locks other arrays
  const auto turn = turn_to_allocate(side);
  if (!replica(side)) {  // nobody makes one out of turn, or evicts what the caller has claimed
    Buffer buffer = allocated();
    note_replica(*this, side);
    const std::lock_guard relocked(mutex_);
    replica(side) = std::move(buffer);
  }
  lock.lock();
}

void Storage::make_ready(std::unique_lock<std::mutex>& lock, Claim& claim, const Queue& queue,
                         bool needs_values) {
  const Side side = side_of(queue.space);
  make_replica(lock, queue, *claim.user);
  if (side == Side::emulated) start_watching_home(*claim.user);
  check_home(boxes_of(claim), *claim.user);
  patches_in_use_ = std::min(patches_in_use_, validity_.patches().size());
  const auto has_too_many = [&] {
    return validity_.patches().size() > std::max(most_patches, 2 * patches_in_use_);
  };
  if (has_too_many()) validity_.forget_writers();
  if (has_too_many()) simplify(*claim.user);
  if (needs_values) refresh(validity_.stale(boxes_of(claim), side), queue, *claim.user);
}

std::byte* Storage::acquire(Claim& claim, const Queue& queue, bool needs_values) {
  const Side side = side_of(queue.space);
  std::unique_lock lock(mutex_);
  if (side != Side::device) catch_up_with_graphs();
  const State* state = validity_.uniform();
  const bool is_ready = keeper_.empty() && state != nullptr && state->is_current_on(side);
  claim.is_alone = is_ready && state->sides == State::bit(side) && !state->is_zero();
  if (!is_ready) make_ready(lock, claim, queue, needs_values);
  count_use(claim, side, needs_values);
  replica(side).order(queue, claim.writes ? Touch::write : Touch::read);
  return replica(side).data();
}

void Storage::mark_written(const Boxes& boxes, Side side, const WriterRef& writer,
                           Written written) {
  const State* now = validity_.uniform();
  if (now != nullptr && now->sides == State::bit(side) && now->writer == writer) return;
  for (const Box& box : boxes) {
    validity_.update(box, [&](const State& state) {
      const bool counts = written == Written::all || state.is_current_on(side);
      return counts ? State{State::bit(side), writer} : state;
    });
  }
}

void Storage::record(Claim& claim, const Queue& queue, Written written, bool is_captured) {
  const Side side = side_of(queue.space);
  if (written == Written::about_to && claim.is_alone) return;
  if (written == Written::nothing && !queues_work(side)) return;
  const std::lock_guard lock(mutex_);
  if (written != Written::about_to && !is_captured) {
    replica(side).mark(queue, written == Written::nothing ? Touch::read : Touch::write);
  }
  if (written == Written::nothing) return;
  if (!packed_parts_.empty()) drop_packed_parts(claim.part);
  mark_written(boxes_of(claim), side, writers_.of(*claim.user, queue.space), written);
  if (!keeper_.empty()) watch_write(claim, side, written);
  if (is_in_a_graph_ && side != Side::device && written != Written::about_to)
    pass_on_to_graphs(boxes_of(claim), *claim.user);
}

void Storage::expect_result(Claim& claim, const Queue& queue) {
  const std::lock_guard lock(mutex_);
  const Queue at_home = queue_for(home_, queue);
  if (is_capturing(at_home)) throw_captured(*claim.user, "track its result under a Resident");
  catch_up_with_graphs();
  replica(home_).order(at_home, Touch::write);
  watch_write(claim, home_, Written::about_to);
  mark_written(boxes_of(claim), home_, writers_.of(*claim.user, at_home.space), Written::about_to);
}

void Storage::accept_result(Claim& claim, const Queue& queue) {
  const std::lock_guard lock(mutex_);
  drop_packed_parts(claim.part);
  const Queue at_home = queue_for(home_, queue);
  watch_write(claim, home_, Written::all);
  replica(home_).mark(at_home, Touch::write);
  mark_written(boxes_of(claim), home_, writers_.of(*claim.user, at_home.space), Written::all);
  if (is_in_a_graph_) pass_on_to_graphs(boxes_of(claim), *claim.user);
}

}  // namespace wherry::detail
