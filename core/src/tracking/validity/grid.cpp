#include "tracking/validity/grid.hpp"

#include <algorithm>

#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// The dimensions that move through memory, fastest first. `merge` joins those without a gap.
Region moving_dimensions(const Region& shape, bool merge) {
  Region result{nullptr, Memory::host, 0, shape.element_size, {}, {}};
  const auto order = fastest_first(shape);
  for (int n = 0; n < shape.rank; ++n) {
    const std::int64_t extent = shape.extents[order[n]];
    const std::int64_t stride = shape.strides[order[n]];
    if (extent == 1 || stride == 0) continue;
    const int last = result.rank - 1;
    if (merge && last >= 0 && stride == result.strides[last] * result.extents[last]) {
      result.extents[last] *= extent;
    } else {
      result.extents[result.rank] = extent;
      result.strides[result.rank++] = stride;
    }
  }
  return result;
}

/// Each box of `boxes` with each choice for the dimensions from `first` to `last`.
Boxes product(const Boxes& boxes, const Boxes& choices, int first, int last) {
  Boxes result;
  for (const Box& choice : choices) {
    for (Box box : boxes) {
      std::copy(&choice.lower[first], &choice.lower[last] + 1, &box.lower[first]);
      std::copy(&choice.upper[first], &choice.upper[last] + 1, &box.upper[first]);
      result.push_back(box);
    }
  }
  return result;
}

}  // namespace

Region Part::in(std::byte* base, Memory memory) const {
  Region region = shape;
  region.data = base + offset;
  region.memory = memory;
  return region;
}

bool overlap(const Part& a, const Part& b) { return overlap(a.shape, a.offset, b.shape, b.offset); }

bool same_elements(const Part& a, const Part& b) {
  return a.offset == b.offset && same_pattern(a.shape, b.shape);
}

Grid::Grid(const Region& shape) : axes_(moving_dimensions(shape, false)) {}

Box Grid::whole() const {
  Box box;
  std::copy_n(axes_.extents, axes_.rank, box.upper.begin());
  return box;
}

Part Grid::part_at(const Box& box) const {
  Part part{0, axes_};
  for (int d = 0; d < axes_.rank; ++d) {
    part.offset += box.lower[d] * axes_.strides[d] * axes_.element_size;
    part.shape.extents[d] = box.upper[d] - box.lower[d];
  }
  return part;
}

/// The points from `begin` to `end`, counted through the dimensions from `first` to `last`: whole
/// layers of `last` in the middle, and a part of one at either end.
Boxes Grid::boxes_of_range(int first, int last, std::int64_t begin, std::int64_t end) const {
  const std::int64_t layer = axes_.strides[last] / axes_.strides[first];
  Boxes boxes;
  while (begin < end) {
    const std::int64_t index = begin / layer;
    const std::int64_t whole_layers = begin % layer == 0 ? (end - begin) / layer : 0;
    const std::int64_t upper = index + std::max<std::int64_t>(whole_layers, 1);
    const std::int64_t stop = std::min(end, upper * layer);
    const Boxes inner = whole_layers > 0 ? Boxes{whole()}
                                         : boxes_of_range(first, last - 1, begin - index * layer,
                                                          stop - index * layer);
    for (Box box : inner) {
      box.lower[last] = index;
      box.upper[last] = upper;
      boxes.push_back(box);
    }
    begin = stop;
  }
  return boxes;
}

std::optional<Boxes> Grid::boxes_of(const Part& part) const {
  const std::int64_t size = axes_.element_size;
  if (part.shape.element_size != size || part.offset < 0 || part.offset % size != 0) return {};

  Box box;
  std::int64_t rest = part.offset / size;
  for (int d = axes_.rank - 1; d >= 0; --d) {
    box.lower[d] = rest / axes_.strides[d];
    box.upper[d] = box.lower[d] + 1;
    rest %= axes_.strides[d];
    if (box.lower[d] >= axes_.extents[d]) return {};
  }
  if (rest != 0) return {};

  Boxes boxes{box};
  const Region steps = moving_dimensions(part.shape, true);
  int first = 0;
  for (int n = 0; n < steps.rank; ++n) {
    while (first < axes_.rank && axes_.strides[first] != steps.strides[n]) ++first;
    if (first == axes_.rank) return {};
    // A step of the part may run on through several dimensions that have no gap between them.
    int last = first;
    std::int64_t begin = box.lower[first];
    std::int64_t room = axes_.extents[first];
    while (begin + steps.extents[n] > room) {
      if (++last == axes_.rank || axes_.strides[last] != room * axes_.strides[first]) return {};
      begin += box.lower[last] * room;
      room *= axes_.extents[last];
    }
    boxes =
        product(boxes, boxes_of_range(first, last, begin, begin + steps.extents[n]), first, last);
    first = last + 1;
  }
  return boxes;
}

Grid Grid::refined_for(const Part& part) const {
  Grid finer = *this;
  Region& axes = finer.axes_;
  const Region steps = moving_dimensions(part.shape, true);
  for (int n = 0; n < steps.rank; ++n) {
    for (int d = 0; d < axes.rank && axes.rank < max_rank; ++d) {
      const std::int64_t inner = steps.strides[n] / axes.strides[d];
      const bool divides = steps.strides[n] % axes.strides[d] == 0 && inner > 1 &&
                           inner < axes.extents[d] && axes.extents[d] % inner == 0;
      if (!divides) continue;
      for (int later = axes.rank++; later > d; --later) {
        axes.extents[later] = axes.extents[later - 1];
        axes.strides[later] = axes.strides[later - 1];
      }
      axes.extents[d] = inner;
      axes.extents[d + 1] /= inner;
      axes.strides[d + 1] = steps.strides[n];
    }
  }
  return finer;
}

}  // namespace wherry::detail
