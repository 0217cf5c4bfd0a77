// Whether a device takes a walk in packets or tiles, and where its packets begin and end.

#include <algorithm>
#include <cstdlib>
#include <wherry/soa/detail/walk.hpp>

#include "device/tiling.hpp"

namespace wherry::detail {
namespace {

/// How many bytes the point's element lies past a multiple of `points` elements.
std::int64_t phase(const OperandLayout& track, std::int64_t point, std::int64_t points) {
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(track.data) + point * track.element_size;
  return static_cast<std::int64_t>(address % (points * track.element_size));
}

bool has_aligned_rows(const Walk& walk, const OperandLayout& track, int width) {
  const auto is_whole = [&](std::int64_t points) { return points % width == 0; };
  return track.strides[0] == 1 && is_whole(walk.extents[0]) && phase(track, 0, width) == 0 &&
         std::all_of(track.strides + 1, track.strides + walk.rank, is_whole);
}

/// The operand to align the body for: one that has to be, or else the widest, an output if any.
const OperandLayout* lead_of(const Walk& walk) {
  const auto claim = [](const OperandLayout& track) {
    if (track.element_size == 0 || (!track.is_flat && !track.is_output)) return std::int64_t{0};
    return track.element_size + (track.is_output ? 100 : 0) + (track.is_flat ? 0 : 1000);
  };
  const OperandLayout* lead = std::max_element(
      walk.tracks, walk.tracks + walk.track_count,
      [&](const OperandLayout& a, const OperandLayout& b) { return claim(a) < claim(b); });
  return claim(*lead) > 0 ? lead : nullptr;
}

}  // namespace

bool suits_packets(const Walk& walk, int width) {
  return std::all_of(walk.tracks, walk.tracks + walk.track_count, [&](const OperandLayout& track) {
    if (track.element_size == 0 || track.is_flat) return true;
    return track.is_output ? has_aligned_rows(walk, track, width)
                           : track.strides[0] == 0 || track.strides[0] == 1;
  });
}

int dimension_for_tiles(const Walk& walk) {
  std::int64_t points = 1;
  for (int d = 0; d < walk.rank; ++d) points *= walk.extents[d];
  if (walk.end - walk.begin < points) return 0;  // a piece that is crossing the link
  for (const OperandLayout* track = walk.tracks; track != walk.tracks + walk.track_count; ++track) {
    if (track->element_size == 0) continue;
    const int crossing =
        crossing_on_a_device(walk.rank, walk.extents, track->strides, track->element_size);
    if (crossing > 0) return crossing;
  }
  return 0;
}

bool lies_along(const OperandLayout& track, int dimension) {
  return track.element_size > 0 && track.strides[dimension] != 0 &&
         std::abs(track.strides[dimension]) < std::abs(track.strides[0]);
}

Body body_of(const Walk& walk, int width, int turns, int warp_size) {
  const std::int64_t line = std::int64_t{warp_size} * width;  // what a warp moves at once
  Body body{walk.begin, walk.end};
  const OperandLayout* lead = lead_of(walk);
  if (lead != nullptr && lead->is_flat) {
    body.begin += (line - phase(*lead, walk.begin, line) / lead->element_size) % line;
  } else {
    body.begin += (width - walk.begin % width) % width;
  }

  const auto reads_around = [&](const OperandLayout& track) {
    return track.element_size > 0 && track.is_flat && !track.is_output &&
           phase(track, body.begin, width) != 0;
  };
  if (width > 1 && std::any_of(walk.tracks, walk.tracks + walk.track_count, reads_around)) {
    if (body.begin - walk.begin < width) body.begin += line;
    body.end -= width;
  }
  const std::int64_t per_warp = line * turns;
  if (body.end - body.begin < per_warp) return {walk.begin, walk.begin};
  body.end -= (body.end - body.begin) % per_warp;
  return body;
}

}  // namespace wherry::detail
