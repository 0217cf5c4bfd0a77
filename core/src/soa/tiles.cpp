#include <algorithm>
#include <wherry/soa/detail/walk.hpp>

#include "soa/buffered_tiles.hpp"

namespace wherry::detail {
namespace {

std::int64_t start_of_share(const Walk& walk, std::int64_t share, std::int64_t shares) {
  const std::int64_t points = walk.end - walk.begin;
  if (share == shares) return walk.end;
  const std::int64_t start = points / shares * share + std::min(share, points % shares);
  // Whole blocks, unless that would leave threads idle.
  const bool is_long = points / shares >= std::int64_t{16} * block_length;
  return walk.begin + (is_long ? start / block_length * block_length : start);
}

bool is_dense(const OperandLayout& track) {
  if (track.element_size == 0 || track.strides[0] == 1) return true;
  return track.strides[0] == 0 && !track.is_output &&
         track.element_size <= static_cast<std::int64_t>(largest_repeated);
}

}  // namespace

Tiles::Tiles(const Walk& walk, std::int64_t share, std::int64_t shares)
    : walk_(walk),
      buffered_(Buffered::of(walk, share, shares)),
      tracks_(buffered_ != nullptr ? buffered_->tracks() : walk.tracks),
      point_(start_of_share(walk, share, shares)),
      end_(start_of_share(walk, share + 1, shares)),
      are_dense_(std::all_of(tracks_, tracks_ + walk.track_count, is_dense)) {}

Tiles::~Tiles() = default;

bool Tiles::next(Tile& tile) {
  if (buffered_ != nullptr) return buffered_->next(tile);
  if (point_ >= end_) return false;
  std::int64_t rest = point_;
  for (int d = 0; d < walk_.rank; rest /= walk_.extents[d++]) {
    tile.first[d] = rest % walk_.extents[d];
  }
  const std::int64_t row = walk_.extents[0];
  tile.length = std::min(row - tile.first[0], end_ - point_);
  tile.rows =
      tile.length == row ? std::min(walk_.extents[1] - tile.first[1], (end_ - point_) / row) : 1;
  point_ += tile.length * tile.rows;
  return true;
}

}  // namespace wherry::detail
