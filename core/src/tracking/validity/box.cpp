#include "tracking/validity/box.hpp"

#include <algorithm>

namespace wherry::detail {
namespace {

Box hull(Box a, const Box& b) {
  for (int d = 0; d < max_rank; ++d) {
    a.lower[d] = std::min(a.lower[d], b.lower[d]);
    a.upper[d] = std::max(a.upper[d], b.upper[d]);
  }
  return a;
}

}  // namespace

std::int64_t Box::volume() const {
  std::int64_t points = 1;
  for (int d = 0; d < max_rank; ++d) points *= upper[d] - lower[d];
  return points;
}

bool Box::meets(const Box& other) const {
  for (int d = 0; d < max_rank; ++d) {
    if (lower[d] >= other.upper[d] || other.lower[d] >= upper[d]) return false;
  }
  return true;
}

bool Box::contains(const Box& other) const {
  for (int d = 0; d < max_rank; ++d) {
    if (other.lower[d] < lower[d] || other.upper[d] > upper[d]) return false;
  }
  return true;
}

Box intersection(const Box& a, const Box& b) {
  Box common;
  for (int d = 0; d < max_rank; ++d) {
    common.lower[d] = std::max(a.lower[d], b.lower[d]);
    common.upper[d] = std::min(a.upper[d], b.upper[d]);
  }
  return common;
}

Boxes without(const Box& box, const Box& hole) {
  if (!box.meets(hole)) return {box};
  Boxes pieces;
  Box rest = box;
  for (int d = max_rank - 1; d >= 0; --d) {
    if (rest.lower[d] < hole.lower[d]) {
      pieces.emplace_back(rest).upper[d] = hole.lower[d];
      rest.lower[d] = hole.lower[d];
    }
    if (rest.upper[d] > hole.upper[d]) {
      pieces.emplace_back(rest).lower[d] = hole.upper[d];
      rest.upper[d] = hole.upper[d];
    }
  }
  return pieces;
}

Boxes without(Boxes boxes, const Boxes& holes) {
  for (const Box& hole : holes) {
    Boxes rest;
    for (const Box& box : boxes) {
      const Boxes pieces = without(box, hole);
      rest.insert(rest.end(), pieces.begin(), pieces.end());
    }
    boxes = std::move(rest);
  }
  return boxes;
}

std::optional<Box> united(const Box& a, const Box& b) {
  bool has_seam = false;
  for (int d = 0; d < max_rank; ++d) {
    if (a.lower[d] == b.lower[d] && a.upper[d] == b.upper[d]) continue;
    if (has_seam || (a.upper[d] != b.lower[d] && b.upper[d] != a.lower[d])) return std::nullopt;
    has_seam = true;
  }
  return hull(a, b);
}

Boxes coalesced(const Boxes& boxes) {
  if (boxes.size() < 2) return boxes;
  Box all = boxes.front();
  std::int64_t volume = 0;
  for (const Box& box : boxes) {
    all = hull(all, box);
    volume += box.volume();
  }
  if (volume == all.volume()) return {all};

  Boxes result;
  for (const Box& box : boxes) add_joining(result, box, united);
  return result;
}

}  // namespace wherry::detail
