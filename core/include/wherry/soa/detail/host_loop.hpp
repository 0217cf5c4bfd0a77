#pragma once

// A map's loops on the host.

#include <wherry/soa/detail/operands.hpp>

#if defined(__clang__)
#define WHERRY_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define WHERRY_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

namespace wherry::detail {

/// The hardware's own prefetcher stops at each page, which costs a core a third of its bandwidth.
[[gnu::always_inline]] inline void prefetch_after(const void* block, std::size_t bytes) {
  constexpr std::uintptr_t distance = 2048;
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(block) + distance;
  for (std::size_t at = 0; at < bytes; at += 64) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(first + at));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// Reads or writes one operand along the rows of a tile. `blocks` gives a view of the current row
/// that is contiguous at compile time, and may use the `Room` for as long as it lasts.
template <class Kind>
struct HostCursor;

struct NoRoom {};

template <class T>
struct HostCursor<Column<T>> {
  using Value = std::remove_const_t<T>;
  static constexpr bool may_repeat = std::is_const_v<T> && sizeof(T) <= largest_repeated;

  struct Repeats {
    Repeats() {}  // NOLINT(modernize-use-equals-default): that would zero it
    union {
      Value values[block_length];
    };
  };
  using Room = std::conditional_t<may_repeat, Repeats, NoRoom>;

  struct Blocks {
    T* block;
    std::int64_t step;
    T& operator[](int k) const { return block[k]; }
    void advance() {
      block += step;
      if constexpr (sizeof(T) <= largest_repeated) prefetch_after(block, block_length * sizeof(T));
    }
  };

  HostCursor(Column<T> /*kind*/, const OperandLayout& track, const Tile& tile)
      : row(reinterpret_cast<T*>(track.data) + tile.offset_in(track)),
        step(track.strides[0]),
        row_step(track.strides[1]) {}

  T& operator[](std::int64_t i) const { return row[i * step]; }
  void next_row() { row += row_step; }

  Blocks blocks([[maybe_unused]] Room&& room) const {
    if constexpr (may_repeat) {
      if (step == 0) {
        for (Value& value : room.values) put(value, *row);
        return {room.values, 0};
      }
    }
    return {row, block_length};
  }

  T* row;
  std::int64_t step;
  std::int64_t row_step;
};

template <>
struct HostCursor<Counter> {
  using Room = NoRoom;

  HostCursor(Counter /*kind*/, const OperandLayout& track, const Tile& tile)
      : row(tile.offset_in(track)), step(track.strides[0]), row_step(track.strides[1]) {}

  std::int64_t operator[](std::int64_t i) const { return row + i * step; }
  void next_row() { row += row_step; }
  HostCursor blocks(NoRoom /*room*/) const { return *this; }
  void advance() { row += block_length * step; }

  std::int64_t row;
  std::int64_t step;
  std::int64_t row_step;
};

template <class T>
struct ConstantCursor {
  using Room = NoRoom;

  T& operator[](std::int64_t /*i*/) { return value; }
  void next_row() {}
  ConstantCursor blocks(NoRoom /*room*/) const { return *this; }
  void advance() {}

  T value;
};

template <class T>
struct HostCursor<Scalar<T>> : ConstantCursor<T> {
  HostCursor(const Scalar<T>& kind, const OperandLayout& /*track*/, const Tile& /*tile*/)
      : ConstantCursor<T>{kind.value} {}
};

template <>
struct HostCursor<Ignored> : ConstantCursor<Dropped> {
  HostCursor(Ignored /*kind*/, const OperandLayout& /*track*/, const Tile& /*tile*/)
      : ConstantCursor{} {}
};

template <class Visit, class... Blocks>
void visit_blocks(std::int64_t count, Visit& visit, Blocks... blocks) {
  for (std::int64_t block = 0; block < count; ++block) {
    WHERRY_INDEPENDENT_ITERATIONS
    for (int k = 0; k < block_length; ++k) visit(k, blocks[k]...);
    (blocks.advance(), ...);
  }
}

template <class Visit, class... Cursors>
void visit_tile(const Tile& tile, bool is_dense, Visit& visit, Cursors... cursors) {
  const std::int64_t length = tile.length;
  const std::int64_t blocks = Visit::takes_blocks && is_dense ? length / block_length : 0;
  for (std::int64_t rows = tile.rows; rows > 0; --rows) {
    if constexpr (Visit::takes_blocks) {
      if (blocks > 0) visit_blocks(blocks, visit, cursors.blocks(typename Cursors::Room())...);
    }
    for (std::int64_t i = blocks * block_length; i < length; ++i) visit(0, cursors[i]...);
    (cursors.next_row(), ...);
  }
}

/// Calls `visit(lane, elements...)` for one share of the points. Calls with different lanes may run
/// as one vector instruction.
template <class Visit, std::size_t... I, class... Kinds>
void visit_share(const Walk& walk, std::int64_t share, std::int64_t shares, Visit& visit,
                 const Items<std::index_sequence<I...>, Kinds...>& kinds) {
  Tiles tiles(walk, share, shares);
  for (Tile tile{}; tiles.next(tile);) {
    visit_tile(tile, tiles.are_dense(), visit,
               HostCursor<Kinds>(item<I>(kinds), tiles.tracks()[I], tile)...);
  }
}

/// A copy where that is cheap: no store can alias it, so its members stay in registers.
template <class F>
using HeldFunction =
    std::conditional_t<std::is_trivially_copy_constructible_v<F> && sizeof(F) <= 256, const F,
                       const F&>;

}  // namespace wherry::detail
