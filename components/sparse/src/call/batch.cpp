#include "call/batch.hpp"

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "transfer/copy.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr std::int64_t most_chunk_members = std::int64_t{1} << 24;

/// Enough chunks to overlap, each with enough systems to fill a device.
std::int64_t wanted_chunk_members(std::int64_t members, std::int64_t member_bytes,
                                  std::int64_t room) {
  const std::int64_t worth_a_chunk = std::max<std::int64_t>((16 << 20) / member_bytes, 256);
  const std::int64_t most = std::min<std::int64_t>(room / 8, 1 << 30) / member_bytes;
  return std::min(std::max(members / 8, worth_a_chunk), most);
}

Region some_members(Region batch, std::int64_t first, std::int64_t count) {
  batch.data += first * batch.strides[0] * batch.element_size;
  batch.extents[0] = count;
  return batch;
}

}  // namespace

Region as_batch(const Region& region) {
  Region batch{region.data, region.memory, 3, region.element_size, {1, 1, 1}, {1, 1, 1}};
  const int first = region.rank == 1 ? 1 : 0;
  std::copy_n(region.extents, region.rank, batch.extents + first);
  std::copy_n(region.strides, region.rank, batch.strides + first);
  return batch;
}

Rows rows_of(const Region& batch) {
  return {batch.data, batch.extents[0] == 1 ? 0 : batch.strides[0], batch.strides[1],
          batch.strides[2]};
}

Batch::Batch(const Call& call, Scalar scalar, std::int64_t members, std::int64_t reserved)
    : call_(call),
      scalar_(scalar),
      members_(members),
      room_(call.room() - reserved),
      // Each member has a verdict, and may have a place in a list.
      chunk_members_(
          std::min({members, most_chunk_members, std::max<std::int64_t>(room_ / 128, 1)})) {}

int Batch::add(const Argument& argument, Access access, bool needs_copy) {
  operands_.at(count_) = {&argument, access, needs_copy};
  return count_++;
}

/// Tracked data stays home if it needs more room than that: all or none, so that parts of one Array
/// are not held on two sides.
void Batch::lease(std::int64_t room) {
  Footprint footprint{call_.side()};
  for (Operand& operand : *this)
    operand.stays_home = call_.side() != Side::host &&
                         footprint.add(*operand.argument->source, call_.label()) != nullptr;
  lease_.emplace(call_.label(), call_.queue);
  for (Operand& operand : *this) {
    operand.stays_home &= footprint.tracked > room;
    operand.number = lease_->add(*operand.argument->source, operand.access, operand.stays_home);
  }
  lease_->open();
}

void Batch::find_obstacles() {
  const Side side = call_.side();
  // The host reads the parts of a complex number one by one.
  const std::int64_t alignment = side == Side::device ? size_of(scalar_) : real_size(scalar_);
  for (Operand& operand : *this) {
    const Region& region = lease_->region(operand.number);
    operand.region = as_batch(region);
    const bool is_unfit = must_copy(call_.workunit, call_.queue.space, *lease_, operand.number,
                                    operand.argument->demand, alignment);
    // Kernels read their input more than once, which would cross the link each time.
    // They also take the stride within a system as 32 bits.
    const bool is_too_far =
        side == Side::device && (region.memory == Memory::pinned ||
                                 (operand.region.strides[1] * region.element_size) >> 32 != 0);
    operand.is_staged = (operand.is_staged || is_unfit || is_too_far) && region.size() > 0;
    if (side != Side::device && region.memory != Memory::host) wait_for_device();
  }
}

std::int64_t Batch::lay_out_slot() {
  std::int64_t bytes = 0;
  for (Operand& operand : *this) {
    if (!operand.is_staged) continue;
    operand.offset = bytes;
    const std::int64_t rows = is_shared(operand) ? 1 : chunk_members_;
    bytes += (some_members(operand.region, 0, rows).bytes() + 63) / 64 * 64;
  }
  return bytes;
}

void Batch::take_slots() {
  std::int64_t member_bytes = 0;
  for (const Operand& operand : *this) {
    if (operand.is_staged && !is_shared(operand)) member_bytes += operand.region.bytes() / members_;
  }
  if (member_bytes > 0) {
    chunk_members_ = std::clamp<std::int64_t>(wanted_chunk_members(members_, member_bytes, room_),
                                              1, chunk_members_);
  }
  for (;; chunk_members_ = (chunk_members_ + 3) / 4) {
    const std::int64_t bytes = lay_out_slot();
    if (bytes == 0) return;
    try {
      // Only the smallest chunks are worth waiting for other threads.
      constexpr const char* name = "a chunk of the batch";
      for (int slot = 0; slot < (chunk_members_ < members_ ? 2 : 1); ++slot) {
        slots_[slot].emplace(chunk_members_ == 1
                                 ? call_.buffer(name, bytes)
                                 : scoped_buffer_for(name, bytes, call_.queue, call_.label()));
      }
      // Copies go on queues of their own, and must follow what the caller has queued.
      return backend(call_.side()).wait(call_.queue);
    } catch (const OutOfMemory&) {
      if (chunk_members_ == 1) throw;
      slots_[0].reset();
    }
  }
}

/// Each system's elements are together, however the caller has them.
Region Batch::staged(const Operand& operand, std::int64_t number) const {
  const std::int64_t count = std::min(chunk_members_, members_ - number * chunk_members_);
  Region region =
      packed(some_members(operand.region, 0, is_shared(operand) ? 1 : count), Order::right);
  region.data = slots_[is_shared(operand) ? 0 : number % 2]->data() + operand.offset;
  region.memory = own_memory(call_.side());
  return region;
}

Batch::Chunk Batch::chunk(std::int64_t number) {
  const std::int64_t first = number * chunk_members_;
  Chunk chunk{first, static_cast<int>(std::min(chunk_members_, members_ - first)), {}};
  for (int i = 0; i < count_; ++i) {
    const Operand& operand = operands_[i];
    chunk.rows[i] =
        rows_of(operand.is_staged    ? staged(operand, number)
                : is_shared(operand) ? operand.region
                                     : some_members(operand.region, first, chunk.count));
  }
  return chunk;
}

void Batch::cross(std::int64_t number, bool inward) {
  for (const Operand& operand : *this) {
    if (!operand.is_staged || operand.access == (inward ? Access::overwrite : Access::in)) continue;
    if (is_shared(operand) && number > 0) continue;
    const Region near = staged(operand, number);
    const Region far = some_members(operand.region, number * chunk_members_, near.extents[0]);
    const char* const reason =
        operand.stays_home ? "the batch does not fit on the device, so it goes in chunks"
        : far.memory == near.memory
            ? "the solver needs an aligned copy, or one that its results do not overwrite"
            : "it lives away from where the solver runs";
    Backend& side = backend(call_.side());
    const Queue queue = side.copy_queue(inward ? CopyQueue::stream_in : CopyQueue::stream_back);
    recorded_copy(inward ? near : far, inward ? far : near, queue,
                  {subject_of(*operand.argument->source), call_.label(), Cause::other, reason});
    side.wait(queue);
  }
}

void Batch::run(const std::function<void(const Chunk&)>& start,
                const std::function<void(const Chunk&)>& settle) {
  try {
    lease(room_ / 2);  // the rest is for chunks, rescues and the kernel's workspace
  } catch (const OutOfMemory&) {
    if (call_.side() == Side::host) throw;
    lease(0);
  }
  find_obstacles();
  take_slots();

  lease_->record(Written::about_to);
  try {
    const std::int64_t chunks = (members_ + chunk_members_ - 1) / chunk_members_;
    cross(0, true);
    start(chunk(0));
    for (std::int64_t number = 0; number < chunks; ++number) {
      const bool has_next = number + 1 < chunks;
      if (has_next) cross(number + 1, true);
      settle(chunk(number));
      backend(call_.side()).wait(call_.queue);
      allow_interruption();
      if (has_next) start(chunk(number + 1));
      cross(number, false);
    }
  } catch (...) {
    lease_->finish(Written::part);
    throw;
  }
  lease_->finish(Written::all);
}

}  // namespace wherry::detail::sparse
