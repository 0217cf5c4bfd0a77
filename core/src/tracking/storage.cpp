#include "tracking/storage.hpp"

#include "base/invariant.hpp"
#include "tracking/eviction.hpp"
#include "tracking/in_place.hpp"
#include "tracking/location.hpp"
#include "tracking/sources/array_source.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {
namespace {

DataIdentity new_subject(const Source& like, const Region& shape) {
  static std::atomic<std::uintptr_t> serial{0};
  DataIdentity subject = subject_of(like);
  subject.bytes = shape.bytes();
  subject.identity = ++serial;  // an address could be that of an earlier array
  return subject;
}

Replicas at_home(const Source& source, const std::string& resident) {
  const Side home = side_holding(source.shape().memory);
  const std::string place = home == Side::host ? "the host" : space_name(device_space);
  return {new_subject(source, source.shape()),
          ascending(source.shape()),
          home,
          {State::bit(home),
           make_writer("current only on " + place + " when " + resident + " took it")}};
}

}  // namespace

Storage::Storage(const Source& like, const Region& shape)
    : data_(new_subject(like, shape), shape, Side::host, {}) {}

Storage::Storage(const Source& home, const Label& resident)
    : resident_(resident.describe()), data_(at_home(home, resident_)) {
  Buffer& own = data_.on(data_.home) = Buffer::borrowing(data_.shape.data, data_.home);
  own.mark(backend(data_.home).default_queue(), Touch::write);  // the application's kernels
  if (default_space() == Space::emulated) start_observing(resident);
}

Storage::~Storage() {
  try {
    if (graphs_.any() && !is_lost()) backend(Side::device).wait_for_all_queues();
  } catch (const Error&) {
    // The graph is still being captured, or the device has failed, which the next call reports.
  }
  for (const Side side : {Side::device, Side::emulated}) {
    data_.on(side) = Buffer();  // first: while it is listed, others wait for its memory
    forget_replica(*this, side);
  }
  WHERRY_ASSERT(claims.empty());
}

bool Storage::is_observed() {
  const std::lock_guard lock(mutex_);
  return data_.observer != nullptr;
}

std::size_t Storage::patch_count() {
  const std::lock_guard lock(mutex_);
  return data_.validity().size();
}

std::int64_t Storage::stale_bytes(const Part& part, Side side) {
  const std::lock_guard lock(mutex_);
  return data_.stale_bytes(part, side);
}

std::optional<Part> Storage::reach_of(const Part& part) {
  if (data_.is_whole(part)) return part;
  const std::int64_t end = part.offset + part.shape.span();
  if (part.offset < 0 || end > span()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (data_.try_to_describe(part)) return part;
  if (!is_packed(data_.shape, Order::any)) return std::nullopt;
  const std::int64_t size = data_.shape.element_size;
  const std::int64_t first = part.offset / size;
  const std::int64_t count = (end + size - 1) / size - first;
  return Part{first * size, {nullptr, Memory::host, 1, size, {count}, {1}}};
}

void Storage::make_replica(std::unique_lock<std::mutex>& lock, const Queue& queue,
                           const Label& user) {
  const Side side = side_of(queue.space);
  if (data_.on(side)) return;
  kokkos_run_ = kokkos_run();
  const TransferTimer timer;
  const auto allocated = [&] { return buffer_for(shown_name(subject()), span(), queue, user); };
  if (side == Side::host) {
    data_.on(side) = allocated();
    return;
  }
  lock.unlock();  // making room locks other arrays
  const auto turn = lock_allocation(side);
  if (!data_.on(side)) {  // nobody makes one out of turn, or evicts what the caller has claimed
    Buffer buffer = allocated();
    note_replica(*this, side);
    const std::lock_guard relocked(mutex_);
    data_.on(side) = std::move(buffer);
  }
  lock.lock();
}

void Storage::start_observing(const Label& user) {
  if (has_users_memory() && home() == Side::host && data_.observer == nullptr)
    data_.observer = observe_home(*this, data_, user);
}

void Storage::limit_patches(const Label& user) {
  patches_in_use_ = std::min(patches_in_use_, data_.validity().size());
  if (data_.validity().size() <= std::max(Replicas::most_patches, 2 * patches_in_use_) ||
      is_used_in_place(*this))
    return;
  data_.simplify(data_.boxes_of(claimed_parts(*this)),
                 graphs_.any() ? std::optional(Side::device) : std::nullopt, user);
  patches_in_use_ = data_.validity().size();
}

void Storage::catch_up_with_graphs() {
  if (!graphs_.any()) return;
  graphs_.catch_up(data_);
  packed_parts_.clear();
}

std::byte* Storage::acquire(Claim& claim, const Queue& queue, bool needs_values) {
  WHERRY_ASSERT(is_registered(claim) && open_to_ == 0 && claim.side == side_of(queue.space));
  std::unique_lock lock(mutex_);
  if (claim.side != Side::device) catch_up_with_graphs();
  make_replica(lock, queue, *claim.user);
  if (claim.side == Side::emulated) start_observing(*claim.user);
  if (data_.observer != nullptr) data_.observer->check(data_.boxes_of(claim), *claim.user);
  limit_patches(*claim.user);
  const Validity& validity = data_.validity();
  if (needs_values && !validity.is_current_on(claim.side))
    data_.refresh(data_.boxes_of(claim), queue, *claim.user);
  claim.is_alone = resident_.empty() && validity.is_only_on(claim.side) &&
                   validity.uniform() != nullptr && !validity.uniform()->is_zero();
  usage.add(claim.side, static_cast<double>(claim.part.shape.bytes()), needs_values, claim.writes);
  data_.on(claim.side).order(queue, claim.writes ? Touch::write : Touch::read);
  update_host_access();
  return data_.on(claim.side).data();
}

std::byte* Storage::acquire_for_graph(Claim& claim, const Queue& queue) {
  const Side side = side_of(queue.space);
  const std::lock_guard lock(mutex_);
  if (!data_.on(side) || !data_.validity().stale(data_.boxes_of(claim), side).empty())
    throw_captured(*claim.user, "bring " + shown_name(subject()) + " to the device");
  data_.on(side).wait_before(claim.writes ? Touch::write : Touch::read);
  graphs_.add(claim);
  update_host_access();
  forget_replica(*this, side);
  usage.add(side, static_cast<double>(claim.part.shape.bytes()), true, claim.writes);
  return data_.on(side).data();
}

void Storage::acquire_for_result(Claim& claim, const Queue& queue) {
  if (is_capturing(queue)) throw_captured(*claim.user, "track its result under a Resident");
  const std::lock_guard lock(mutex_);
  catch_up_with_graphs();
  data_.on(home()).order(queue, Touch::write);
}

std::shared_ptr<const PackedPart> Storage::packed_for_host(Claim& claim) {
  if (!PackedParts::suit(claim.part.shape)) return nullptr;
  const std::lock_guard lock(mutex_);
  catch_up_with_graphs();
  auto found = packed_parts_.find_or_fetch(data_, claim);
  if (found != nullptr)
    usage.add(Side::host, static_cast<double>(claim.part.shape.bytes()), true, false);
  return found;
}

void Storage::record(Claim& claim, const Queue& queue, Written written, bool is_captured) {
  WHERRY_ASSERT(is_registered(claim) && (claim.writes || written == Written::nothing));
  const Side side = side_of(queue.space);
  const bool is_over = written != Written::about_to;
  if (!is_over && claim.is_alone) return;
  if (written == Written::nothing && !queues_work(side)) return;
  const std::lock_guard lock(mutex_);
  if (is_over && !is_captured)
    data_.on(side).mark(queue, written == Written::nothing ? Touch::read : Touch::write);
  if (written == Written::nothing) return;

  if (!packed_parts_.empty()) packed_parts_.drop(claim.part);
  const Boxes& boxes = data_.boxes_of(claim);
  data_.mark_written(boxes, side, writer_for(*claim.user, queue.space), written);
  update_host_access();
  claim.has_unseen_writes = claim.is_writing = has_users_memory() && side == home();
  if (is_over && data_.observer != nullptr) {
    data_.observer->note_write(boxes, side);
    claim.has_unseen_writes = false;
  }
  if (is_over && graphs_.any() && side != Side::device)
    CapturedUse::pass_on(data_, boxes, *claim.user);
}

void Storage::release(Claim& claim) noexcept {
  if (!claim.is_writing) return;
  const std::lock_guard lock(mutex_);
  claim.is_writing = false;
  if (!std::exchange(claim.has_unseen_writes, false) || data_.observer == nullptr) return;
  try {  // the call failed, or the observer came after its last `record`
    data_.observer->note_write(data_.boxes_of(claim), home());
  } catch (...) {
    data_.observer.reset();  // better to start anew than to accuse falsely
  }
}

void Storage::note_new_writers() {
  const State* state = data_.validity().uniform();
  sole_writer_ = state != nullptr ? state->writer_id() : 0;
  ++version_;
}

void Storage::open_to(const void* instance, Side side) noexcept {
  const Validity& validity = data_.validity();
  if (!resident_.empty() || graphs_.any() || side == Side::emulated ||
      !validity.is_current_on(side))
    return;
  const Buffer& replica = data_.on(side);
  if (!replica.is_marked_ahead(Touch::read)) return;
  const bool is_writable =
      validity.is_only_on(side) && packed_parts_.empty() && replica.is_marked_ahead(Touch::write);
  note_new_writers();
  open_to_ = word_for(instance, side, is_writable);
}

void Storage::record_in_place(const ArraySource& part, Side side, bool reads, const WriterRef* by) {
  WHERRY_ASSERT(stale_bytes(part_in_place(part), side) == 0);
  usage.add(side, static_cast<double>(part.shape().bytes()), reads, by != nullptr);
  if (side != Side::host) places[static_cast<int>(side)].note_use();
  if (by == nullptr) return;
  const WriterRef& writer = *by;
  if (writer->id == sole_writer_ || part.last_write == std::pair(writer->id, version_)) return;

  // Only the report's reason changes, since no other side is current.
  const std::lock_guard lock(mutex_);
  if (part.is_whole() && data_.try_to_rename_sole_writer(writer)) return note_new_writers();
  Claim written;
  written.part = part_in_place(part);
  if (data_.mark_written(data_.boxes_of(written), side, writer, Written::all)) note_new_writers();
  part.last_write = {writer->id, version_};
  if (data_.validity().size() > Replicas::most_patches) close();
}

void Storage::evict(Side side, const std::string& newcomer, const Label& user) {
  WHERRY_ASSERT(side != home());
  WHERRY_ASSERT(side != Side::device || !graphs_.any());
  const WriterRef evicted =
      make_writer("evicted from " + std::string(space_name(backend(side).default_queue().space)) +
                      " to make room for " + newcomer,
                  true);
  std::unique_lock lock(mutex_);
  if (const Boxes only_here = data_.only_on(side); !only_here.empty() && !is_lost()) {
    const Queue queue = backend(home()).default_queue();
    make_replica(lock, queue, user);
    data_.refresh(only_here, queue, user, evicted.get());
  }
  WHERRY_ASSERT(is_lost() || data_.only_on(side).empty());
  data_.drop(side, evicted);
  update_host_access();
  forget_replica(*this, side);
}

/// Needs no lock on this storage, all of which the caller has claimed for writing.
std::shared_ptr<Storage> Storage::resized(const Source& like, const Region& shape,
                                          const Label& user) {
  catch_up_with_graphs();
  // Old and new lie side by side for a moment. Where a device has no room for that, the host does.
  for (const Side full : {Side::emulated, Side::device, Side::host}) {
    try {
      auto target = std::make_shared<Storage>(like, shape);
      std::vector<Claim> own = lone_write_claim(user);
      own[0].storage = target;
      own[0].part = target->whole();
      try_to_claim(own);  // nobody else knows it yet
      const Claimed claimed(own);
      std::unique_lock lock(target->mutex_);
      data_.copy_into(target->data_,
                      [&](const Queue& queue) { target->make_replica(lock, queue, user); });
      return target;
    } catch (const OutOfMemory&) {
      if (full == Side::host) throw;
      if (data_.on(full) && !graphs_.any()) evict(full, "its own resized copy", user);
    }
  }
  return nullptr;
}

void Storage::tell_host_code(Address* starts, std::byte* host) {
  if (host != nullptr) data_.on(Side::host) = Buffer::borrowing(host, Side::host);
  host_access_.attach(starts, host != nullptr);
}

void Storage::stop_telling_host_code(std::shared_ptr<const void> owner) noexcept {
  const std::lock_guard lock(mutex_);
  host_access_.detach();
  host_owner_ = std::move(owner);
}

void Storage::update_host_access() {
  if (!host_access_.is_attached()) return;
  const Validity& validity = data_.validity();
  if (const State* state = validity.uniform()) has_zeros_ = state->is_zero();
  const bool reads = validity.is_current_on(Side::host) && !graphs_.any();
  const bool writes = reads && !has_zeros_ && validity.is_only_on(Side::host);
  if (writes) {
    packed_parts_.clear();
    data_.observer.reset();
  }
  host_access_.set(reads ? data_.on(Side::host).data() : nullptr, reads, writes);
}

void Storage::retire_to_memory_of_its_own() {
  retire();
  const std::lock_guard lock(mutex_);
  host_access_.detach();
  data_.observer.reset();
  for (const Side side : all_sides) {
    data_.on(side) = Buffer();
    forget_replica(*this, side);
  }
}

bool Storage::is_captured() {
  const std::lock_guard lock(mutex_);
  return graphs_.any();
}

void Storage::note_outgrown() noexcept {
  for (const Side side : all_sides) {
    if (data_.on(side)) data_.on(side).note_outgrown();
  }
}

}  // namespace wherry::detail
