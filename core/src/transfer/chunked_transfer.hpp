#pragma once

#include <functional>
#include <optional>
#include <vector>
#include <wherry/memory/detail/region.hpp>

#include "transfer/buffer.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// Takes host arrays of one size through a device piece by piece, so that uploads, kernels and
/// downloads overlap, and only a few pieces need room there.
class ChunkedTransfer {
 public:
  /// One array, which goes in, comes back, or both.
  struct Channel {
    Region on_host;
    std::size_t alignment;
    std::vector<const void*> operands{};
    const Purpose* inward = nullptr;
    const Purpose* back = nullptr;
    std::int64_t offset = 0;  // in a slot
  };

  struct Piece {
    std::int64_t begin;
    std::int64_t end;
    int slot;
  };
  using Kernel = std::function<void(const Piece&)>;

  static constexpr int most_slots = 8;
  static constexpr std::int64_t most_slot_bytes = 4 << 20;

  /// The device memory that a stream needs to run at its usual speed.
  static std::int64_t least_room(Side side);

  /// Takes its device memory, and moves nothing yet. Only as the last resort does it make do with
  /// less than `least_room`.
  ChunkedTransfer(const Queue& queue, std::vector<Channel> channels, bool is_last_resort,
                  const std::function<ScopedBuffer(std::int64_t)>& allocate);

  /// The number of the channel that stands in for an operand, or -1.
  int channel_of(const void* operand) const;

  /// Where the device has a channel's share of a piece, packed.
  std::byte* data_in(const Piece& piece, int channel) const;

  /// `order` is the arrays' common shape, packed in the order of the points. The calling thread
  /// calls `kernel`, which must queue its work on the stream's queue. Returns when all is back.
  void run(const Region& order, const Kernel& kernel) const;

 private:
  friend class Pipeline;

  void lay_out(std::int64_t wanted, std::int64_t point_bytes, std::int64_t alignment);
  std::int64_t piece_count() const { return (points_ + piece_points_ - 1) / piece_points_; }
  Piece piece(std::int64_t number) const;

  Queue queue_;
  std::vector<Channel> channels_;
  std::int64_t points_;
  std::int64_t piece_points_ = 1;
  std::int64_t slot_bytes_ = 0;
  int slot_count_ = 1;
  std::optional<ScopedBuffer> buffer_;
  std::byte* first_slot_ = nullptr;
};

}  // namespace wherry::detail
