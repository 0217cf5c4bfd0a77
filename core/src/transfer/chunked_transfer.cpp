#include "transfer/chunked_transfer.hpp"

#include <algorithm>

#include "transfer/pipeline.hpp"

namespace wherry::detail {
namespace {

std::int64_t round_up(std::int64_t number, std::int64_t step) {
  return (number + step - 1) / step * step;
}

/// Enough pieces to fill the pipeline, each long enough to repay its calls to the driver. All the
/// slots together fit the host's cache, and a quarter of any limit on device memory.
std::int64_t wanted_slot_bytes(std::int64_t total, std::int64_t limit) {
  const std::int64_t bytes =
      std::clamp<std::int64_t>(total / 8, 1 << 20, ChunkedTransfer::most_slot_bytes);
  return limit > 0 ? std::min(bytes, limit / 4 / ChunkedTransfer::most_slots) : bytes;
}

}  // namespace

std::int64_t ChunkedTransfer::least_room(Side side) {
  return most_slots * wanted_slot_bytes(0, pool(side).limit());
}

ChunkedTransfer::ChunkedTransfer(const Queue& queue, std::vector<Channel> channels,
                                 bool is_last_resort,
                                 const std::function<ScopedBuffer(std::int64_t)>& allocate)
    : queue_(queue), channels_(std::move(channels)), points_(channels_.front().on_host.size()) {
  std::int64_t point_bytes = 0;
  std::int64_t alignment = 1;
  for (const Channel& channel : channels_) {
    point_bytes += channel.on_host.element_size;
    alignment = std::max(alignment, static_cast<std::int64_t>(channel.alignment));
  }
  const std::int64_t padding = alignment > 64 ? alignment : 0;  // every back end aligns to 64
  std::int64_t wanted =
      wanted_slot_bytes(points_ * point_bytes, pool(side_of(queue.space)).limit());
  for (; !buffer_; wanted /= 4) {
    lay_out(wanted, point_bytes, alignment);
    try {
      buffer_.emplace(allocate(slot_count_ * slot_bytes_ + padding));
    } catch (const MemoryInUse&) {
      throw;
    } catch (const OutOfMemory&) {
      const bool is_least = most_slots * wanted <= least_room(side_of(queue.space));
      const bool too_many_pieces = slot_bytes_ < 64 << 10 && piece_count() > 4096;
      if (slot_count_ == 1 || (is_least && !is_last_resort) || too_many_pieces) throw;
    }
  }
  const auto address = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(buffer_->data()));
  first_slot_ = buffer_->data() + (round_up(address, alignment) - address);
}

void ChunkedTransfer::lay_out(std::int64_t wanted, std::int64_t point_bytes,
                              std::int64_t alignment) {
  constexpr std::int64_t whole_packets = 1024;  // and so each channel of a slot is aligned
  piece_points_ = std::max<std::int64_t>(wanted / point_bytes, 1);
  if (piece_points_ > whole_packets) piece_points_ -= piece_points_ % whole_packets;
  slot_bytes_ = 0;
  for (Channel& channel : channels_) {
    channel.offset = slot_bytes_;
    slot_bytes_ += round_up(piece_points_ * channel.on_host.element_size, alignment);
  }
  slot_count_ =
      static_cast<int>(std::clamp<std::int64_t>(most_slots * wanted / point_bytes, 1, most_slots));
}

int ChunkedTransfer::channel_of(const void* operand) const {
  for (std::size_t number = 0; number < channels_.size(); ++number) {
    const auto& all = channels_[number].operands;
    if (std::find(all.begin(), all.end(), operand) != all.end()) return static_cast<int>(number);
  }
  return -1;
}

std::byte* ChunkedTransfer::data_in(const Piece& piece, int channel) const {
  return first_slot_ + piece.slot * slot_bytes_ + channels_[channel].offset;
}

ChunkedTransfer::Piece ChunkedTransfer::piece(std::int64_t number) const {
  return {number * piece_points_, std::min((number + 1) * piece_points_, points_),
          static_cast<int>(number % slot_count_)};
}

void ChunkedTransfer::run(const Region& order, const Kernel& kernel) const {
  Pipeline(*this, order, kernel).run();
}

}  // namespace wherry::detail
