#include "tracking/validity/box.hpp"

namespace wherry::detail {
namespace {

bool meet(const Box& a, const Box& b) {
  for (int d = 0; d < max_rank; ++d) {
    if (a.lower[d] >= b.upper[d] || b.lower[d] >= a.upper[d]) return false;
  }
  return true;
}

/// Cuts along the last dimension first.
void add_rest(Box box, const Box& hole, Boxes& pieces) {
  if (!meet(box, hole)) return pieces.push_back(box);
  for (int d = max_rank - 1; d >= 0; --d) {
    if (box.lower[d] < hole.lower[d]) {
      pieces.emplace_back(box).upper[d] = hole.lower[d];
      box.lower[d] = hole.lower[d];
    }
    if (box.upper[d] > hole.upper[d]) {
      pieces.emplace_back(box).lower[d] = hole.upper[d];
      box.upper[d] = hole.upper[d];
    }
  }
}

}  // namespace

std::int64_t Box::volume() const {
  std::int64_t points = 1;
  for (int d = 0; d < max_rank; ++d) points *= upper[d] - lower[d];
  return points;
}

Boxes without(Boxes boxes, const Boxes& holes) {
  for (const Box& hole : holes) {
    Boxes rest;
    for (const Box& box : boxes) add_rest(box, hole, rest);
    boxes = std::move(rest);
  }
  return boxes;
}

}  // namespace wherry::detail
