#pragma once

// How the host moves data between layouts: in tiles that fit a core's cache.

#include <cstddef>
#include <cstdint>
#include <memory>

namespace wherry::detail {

/// An output this large is written past the cache, which it would leave anyway.
inline constexpr std::int64_t uncached_bytes = 32 << 20;

/// The hardware prefetches this many runs at once, so a walk with no longer rows needs no tiles.
inline constexpr std::int64_t short_row = 16;

/// The dimension along which data with these strides lies, or 0 if tiles would gain nothing for it.
int crossing_dimension(int rank, const std::int64_t* extents, const std::int64_t* strides,
                       std::int64_t element_size);

/// The same for a device, whose square tiles would be mostly empty if either side were short.
inline int crossing_on_a_device(int rank, const std::int64_t* extents, const std::int64_t* strides,
                                std::int64_t element_size) {
  const int crossing = crossing_dimension(rank, extents, strides, element_size);
  return extents[0] >= short_row && extents[crossing] >= short_row ? crossing : 0;
}

/// Cuts the first two dimensions of a shape into tiles. They are numbered with the first fastest.
class Tiling {
 public:
  /// Each point has `point_bytes` in buffers, and so many threads share the tiles.
  Tiling(int rank, const std::int64_t* extents, std::int64_t point_bytes, std::int64_t shares);

  struct Size {
    std::int64_t length;
    std::int64_t rows;
  };

  const Size& most() const { return most_; }
  std::int64_t start_of_share(std::int64_t share) const { return count_ * share / shares_; }

  /// Gives the index of a tile's first point.
  Size locate(std::int64_t number, std::int64_t* first) const;

 private:
  int rank_;
  const std::int64_t* extents_;
  std::int64_t shares_;
  Size most_{};
  std::int64_t count_ = 1;
};

/// A tile of an array. The steps are in bytes.
struct Plane {
  std::byte* data;
  std::int64_t step;
  std::int64_t row_step;
};

/// Copies a tile of an array into rows that are contiguous, so their step is an element's size.
void load_tile(const Plane& rows, const Plane& array, const Tiling::Size& size);

/// The other way. If the array's rows are contiguous too, it writes them past the cache.
void store_tile(const Plane& array, const Plane& rows, const Tiling::Size& size);

/// Such rows for one tile.
class TileBuffer {
 public:
  TileBuffer() = default;

  /// Is empty if there is no memory, since its caller may be a thread that must not throw.
  TileBuffer(const Tiling::Size& most, std::int64_t element_size);

  explicit operator bool() const { return plane_.data != nullptr; }
  const Plane& plane() const { return plane_; }

 private:
  std::unique_ptr<std::byte[]> room_;
  Plane plane_{};
};

}  // namespace wherry::detail
