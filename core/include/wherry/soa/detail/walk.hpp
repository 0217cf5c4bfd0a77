#pragma once

// The order in which a map visits its elements, without their types.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// Where one operand has the element for each point of a walk.
struct OperandLayout {
  std::byte* data = nullptr;      // of point 0, even if a piece holds only later ones
  std::int64_t element_size = 0;  // 0 if it is not in memory
  std::int64_t strides[max_rank] = {};
  bool is_flat = false;  // its offset is the number of the point
  bool is_output = false;
};

/// The points from `begin` to `end` of a shape whose dimensions are sorted, the fastest first, and
/// merged where every operand allows it.
struct Walk {
  int rank = 1;
  std::int64_t extents[max_rank] = {};  // 1 from the rank on
  std::int64_t begin = 0;
  std::int64_t end = 0;
  const OperandLayout* tracks = nullptr;
  int track_count = 0;
  bool gathers = false;  // the function takes an index, and holds data to use it on
};

/// Rows of one length, which follow each other along the second dimension.
struct Tile {
  std::int64_t first[max_rank];
  std::int64_t length;
  std::int64_t rows;

  std::int64_t offset_in(const OperandLayout& track) const {
    std::int64_t offset = 0;
    for (int d = 0; d < max_rank; ++d) offset += first[d] * track.strides[d];
    return offset;
  }
};

/// The elements that a host loop takes at once. As a constant, it vectorises at -O2 too.
inline constexpr int block_length = 64;

/// An input with larger elements is not worth repeating to fill a block.
inline constexpr std::size_t largest_repeated = 16;

/// One host thread's share of a walk. The shares are stretches of its points or tiles, in the
/// order of the threads as in Kokkos's own loops, so a thread first touches the pages that it goes
/// on to use.
class Tiles {
 public:
  Tiles(const Walk& walk, std::int64_t share, std::int64_t shares);
  ~Tiles();
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;

  /// Whether each operand's rows are contiguous, or one element repeated.
  bool are_dense() const { return are_dense_; }

  /// Where the operands have the current tile. That is in buffers, if their layouts differ.
  const OperandLayout* tracks() const { return tracks_; }

  /// Call until it returns false, which completes the last tile.
  bool next(Tile& tile);

 private:
  class Buffered;

  const Walk& walk_;
  std::unique_ptr<Buffered> buffered_;
  const OperandLayout* tracks_;
  std::int64_t point_;
  std::int64_t end_;
  bool are_dense_;
};

/// The dimension besides the first that a device's tiles should span, or 0 for no tiles.
int dimension_for_tiles(const Walk& walk);

/// Whether the operand's elements are closer along that dimension than along the first.
bool lies_along(const OperandLayout& track, int dimension);

/// The points of a walk that a device takes in whole packets, a warp at a time.
struct Body {
  std::int64_t begin;
  std::int64_t end;
};

/// Whether packets of `width` points suit the strides and addresses.
bool suits_packets(const Walk& walk, int width);

/// Each thread takes `turns` packets.
Body body_of(const Walk& walk, int width, int turns, int warp_size);

}  // namespace wherry::detail
