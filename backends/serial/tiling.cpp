#include "device/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>
#include <wherry/space/detail/parts.hpp>

#include "serial/sizes.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace wherry::detail {
namespace {

constexpr std::int64_t line = 64;
constexpr std::int64_t buffer_bytes = 256 << 10;  // all of a thread's, in its second cache

/// At most about `most`, and so that the parts of the extent are about equal.
std::int64_t even_part(std::int64_t extent, std::int64_t most, std::int64_t multiple) {
  const std::int64_t length = parts_of(extent, parts_of(extent, std::max(most, multiple)));
  return std::min(parts_of(length, multiple) * multiple, extent);
}

std::int64_t bytes_to_next_line(const std::byte* data) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(data) % line);
}

/// Past the cache, which spares reading the lines that it fills.
void stream(std::byte* to, const std::byte* from, std::int64_t bytes) {
  std::int64_t done = 0;
#ifdef __SSE2__
  done = std::min(bytes, bytes_to_next_line(to));
  std::memcpy(to, from, done);
  for (; done + line <= bytes; done += line) {
    for (std::int64_t at = done; at < done + line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

/// Asks for so many lines, a `step` apart, which may lie outside every array. GCC would drop the
/// calls of a function that does nothing else.
[[gnu::always_inline]] inline void prefetch(const std::byte* data, std::int64_t offset,
                                            std::int64_t count = 1, std::int64_t step = 0) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(data) + offset;
  for (std::int64_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(first + i * step), 0, 2);
  }
}

/// Takes a group of the array's runs at a time, and uses each line up before the next. The hardware
/// prefetches nothing for runs this short, and stops at each page of a longer one.
template <bool loads, class Size>
void transpose(const Plane array, const Plane rows, const Tiling::Size tile, Size size) {
  constexpr std::int64_t group = 8;
  const auto in_array = [&](std::int64_t i, std::int64_t row) {
    return array.data + i * array.step + row * array.row_step;
  };
  const auto in_rows = [&](std::int64_t i, std::int64_t row) {
    return rows.data + i * static_cast<std::int64_t>(size) + row * rows.row_step;
  };
  const auto move = [&](std::int64_t i, std::int64_t row) {
    loads ? std::memcpy(in_rows(i, row), in_array(i, row), size)
          : std::memcpy(in_array(i, row), in_rows(i, row), size);
  };
  const std::int64_t rows_in_a_line =
      std::max<std::int64_t>(line / std::max<std::int64_t>(std::abs(array.row_step), 1), 1);
  const bool is_one_run = std::abs(array.step) <= 2 * line;
  std::int64_t first = 0;
  for (; is_one_run && first + group <= tile.length; first += group) {
    for (std::int64_t row = 0; row < tile.rows; ++row) {
      prefetch(in_array(first, 0), 256 * array.step + row * group * array.row_step);
      prefetch(in_rows(first, row), 2048);
      for (std::int64_t i = 0; i < group; ++i) move(first + i, row);
    }
  }
  for (; first + group <= tile.length; first += group) {
    for (std::int64_t row = 0; row < tile.rows;) {
      prefetch(in_array(first, row), 2 * group * array.step, group, array.step);
      for (const std::int64_t end = std::min(row + rows_in_a_line, tile.rows); row < end; ++row) {
        for (std::int64_t i = 0; i < group; ++i) move(first + i, row);
      }
    }
    prefetch(in_array(first, tile.rows - 1), 2 * group * array.step, group, array.step);
  }
  for (; first < tile.length; ++first) {
    for (std::int64_t row = 0; row < tile.rows; ++row) move(first, row);
  }
}

}  // namespace

int crossing_dimension(int rank, const std::int64_t* extents, const std::int64_t* strides,
                       std::int64_t element_size) {
  int fastest = 0;
  std::int64_t bytes = element_size;
  for (int d = 0; d < rank; ++d) {
    if (strides[d] == 0) continue;
    if (std::abs(strides[d]) < std::abs(strides[fastest])) fastest = d;
    bytes *= extents[d];
  }
  // A small array stays in the cache, a large element fills its own lines, and a small tile costs
  // more to find than it saves.
  const bool gains =
      bytes >= 64 << 10 && element_size < line && extents[0] * extents[fastest] >= 256;
  return gains ? fastest : 0;
}

Tiling::Tiling(int rank, const std::int64_t* extents, std::int64_t point_bytes, std::int64_t shares)
    : rank_(rank), extents_(extents), shares_(shares) {
  for (int d = 2; d < rank; ++d) count_ *= extents[d];
  std::int64_t points = buffer_bytes / point_bytes;
  if (shares > 1) points = std::min(points, count_ * extents[0] * extents[1] / (16 * shares));
  const auto side = static_cast<std::int64_t>(std::sqrt(points));
  // Lengths are whole blocks of a map, and whole lines.
  most_.length = even_part(extents[0], std::max(side, points / extents[1]), line);
  most_.rows = even_part(extents[1], points / most_.length, 8);
  count_ *= parts_of(extents[0], most_.length) * parts_of(extents[1], most_.rows);
}

Tiling::Size Tiling::locate(std::int64_t number, std::int64_t* first) const {
  for (int d = 0; d < rank_; ++d) {
    const std::int64_t part = d == 0 ? most_.length : d == 1 ? most_.rows : 1;
    const std::int64_t parts = parts_of(extents_[d], part);
    first[d] = number % parts * part;
    number /= parts;
  }
  return {std::min(most_.length, extents_[0] - first[0]),
          std::min(most_.rows, extents_[1] - first[1])};
}

TileBuffer::TileBuffer(const Tiling::Size& most, std::int64_t element_size) {
  // One line longer, so that a column spreads over the cache's sets, and still whole elements.
  const std::int64_t row_bytes = (most.length + parts_of(line, element_size)) * element_size;
  room_.reset(new (std::nothrow) std::byte[most.rows * row_bytes + line]);
  if (room_ == nullptr) return;
  plane_ = {room_.get() + bytes_to_next_line(room_.get()), element_size, row_bytes};
}

void load_tile(const Plane& rows, const Plane& array, const Tiling::Size& size) {
  with_constant_size(rows.step, [&](auto bytes) { transpose<true>(array, rows, size, bytes); });
}

void store_tile(const Plane& array, const Plane& rows, const Tiling::Size& size) {
  if (array.step != rows.step) {
    return with_constant_size(rows.step,
                              [&](auto bytes) { transpose<false>(array, rows, size, bytes); });
  }
  for (std::int64_t row = 0; row < size.rows; ++row)
    stream(array.data + row * array.row_step, rows.data + row * rows.row_step,
           size.length * rows.step);
#ifdef __SSE2__
  _mm_sfence();
#endif
}

}  // namespace wherry::detail
