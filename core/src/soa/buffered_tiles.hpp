#pragma once

#include <vector>
#include <wherry/soa/detail/walk.hpp>

#include "device/tiling.hpp"

namespace wherry::detail {

/// A share of a walk in which some operand lies along another dimension than the first. That one
/// goes through a buffer, so that the function sees contiguous rows. So does a large output.
class Tiles::Buffered {
 public:
  /// Null if the walk gains nothing by it. That is the same for all shares.
  static std::unique_ptr<Buffered> of(const Walk& walk, std::int64_t share, std::int64_t shares);

  Buffered(const Walk& walk, int across, std::int64_t share, std::int64_t shares);

  const OperandLayout* tracks() const { return tracks_.data(); }
  bool next(Tile& tile);

 private:
  struct Operand {
    OperandLayout array;
    TileBuffer buffer;  // empty if it is used where it is
  };

  Plane plane_of(const OperandLayout& array) const;

  Walk walk_;  // with that dimension second
  std::vector<OperandLayout> tracks_;
  std::vector<Operand> operands_;
  Tiling tiling_;
  std::int64_t number_;
  std::int64_t end_;
  Tile current_{};
};

}  // namespace wherry::detail
