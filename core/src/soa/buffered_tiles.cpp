#include "soa/buffered_tiles.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace wherry::detail {
namespace {

int crossing_of(const Walk& walk, const OperandLayout& track) {
  return crossing_dimension(walk.rank, walk.extents, track.strides, track.element_size);
}

Walk with_second(Walk walk, int dimension) {
  std::swap(walk.extents[1], walk.extents[dimension]);
  return walk;
}

std::vector<OperandLayout> tracks_with_second(const Walk& walk, int dimension) {
  std::vector<OperandLayout> tracks(walk.tracks, walk.tracks + walk.track_count);
  for (OperandLayout& track : tracks) std::swap(track.strides[1], track.strides[dimension]);
  return tracks;
}

bool needs_buffer(const Walk& walk, const OperandLayout& track) {
  const bool is_streamed = track.is_output && track.strides[0] == 1 &&
                           track.element_size <= static_cast<std::int64_t>(largest_repeated) &&
                           walk.end * track.element_size >= uncached_bytes;
  return is_streamed || crossing_of(walk, track) == 1;
}

std::int64_t buffered_bytes(const Walk& walk, const std::vector<OperandLayout>& tracks) {
  std::int64_t bytes = 0;
  for (const OperandLayout& track : tracks)
    bytes += needs_buffer(walk, track) ? track.element_size : 0;
  return std::max<std::int64_t>(bytes, 1);
}

}  // namespace

std::unique_ptr<Tiles::Buffered> Tiles::Buffered::of(const Walk& walk, std::int64_t share,
                                                     std::int64_t shares) {
  if (walk.rank < 2 || walk.extents[0] <= short_row) return nullptr;
  const std::int64_t points =
      std::accumulate(walk.extents, walk.extents + walk.rank, std::int64_t{1}, std::multiplies());
  // Not a piece of a stream, nor so little that a tile for each thread would be tiny.
  if (walk.end - walk.begin < points || points / shares < 8192) return nullptr;
  for (int i = 0; i < walk.track_count; ++i) {
    if (const int across = crossing_of(walk, walk.tracks[i]); across != 0)
      return std::make_unique<Buffered>(walk, across, share, shares);
  }
  return nullptr;
}

Tiles::Buffered::Buffered(const Walk& walk, int across, std::int64_t share, std::int64_t shares)
    : walk_(with_second(walk, across)),
      tracks_(tracks_with_second(walk, across)),
      tiling_(walk_.rank, walk_.extents, buffered_bytes(walk_, tracks_), shares),
      number_(tiling_.start_of_share(share)),
      end_(tiling_.start_of_share(share + 1)) {
  operands_.reserve(tracks_.size());
  for (OperandLayout& track : tracks_) {
    Operand& operand = operands_.emplace_back(Operand{track, {}});
    if (needs_buffer(walk_, track)) operand.buffer = TileBuffer(tiling_.most(), track.element_size);
    if (!operand.buffer) continue;
    std::fill_n(track.strides, max_rank, 0);
    track.strides[0] = 1;
    track.strides[1] = operand.buffer.plane().row_step / track.element_size;
  }
}

Plane Tiles::Buffered::plane_of(const OperandLayout& array) const {
  const std::int64_t size = array.element_size;
  return {array.data + current_.offset_in(array) * size, array.strides[0] * size,
          array.strides[1] * size};
}

bool Tiles::Buffered::next(Tile& tile) {
  for (const auto& [array, buffer] : operands_) {
    if (buffer && array.is_output && current_.rows > 0)
      store_tile(plane_of(array), buffer.plane(), {current_.length, current_.rows});
  }
  if (number_ == end_) return false;
  const Tiling::Size size = tiling_.locate(number_++, current_.first);
  current_.length = size.length;
  current_.rows = size.rows;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const auto& [array, buffer] = operands_[i];
    if (!buffer) continue;
    if (!array.is_output) load_tile(buffer.plane(), plane_of(array), size);
    tracks_[i].data = buffer.plane().data - current_.offset_in(tracks_[i]) * array.element_size;
  }
  tile = current_;
  return true;
}

}  // namespace wherry::detail
