#include "transfer/geometry.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <wherry/diagnostics/error.hpp>

#include "base/text.hpp"

namespace wherry::detail {

std::int64_t Region::span() const {
  std::int64_t last = 0;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] == 0) return 0;
    last += (extents[d] - 1) * std::abs(strides[d]);
  }
  return (last + 1) * element_size;
}

std::string Region::shape() const { return tuple_text(extents, rank); }

Region make_region(std::int64_t element_size, int rank, const std::int64_t* extents, Order order) {
  Region region{nullptr, Memory::host, rank, element_size, {}, {}};
  std::copy_n(extents, rank, region.extents);
  constexpr std::int64_t limit = std::int64_t{1} << 60;
  std::int64_t bytes = element_size;
  for (int d = 0; d < rank; ++d) {
    if (extents[d] < 0) throw ShapeError("the shape " + region.shape() + " has a negative extent.");
    if (extents[d] > limit / bytes) {
      throw ShapeError("the shape " + region.shape() + " is too large to address.");
    }
    bytes *= std::max<std::int64_t>(extents[d], 1);
  }
  return packed(region, order == Order::left ? Order::left : Order::right);
}

std::array<int, max_rank> fastest_first(const Region& region, Order order) {
  std::array<int, max_rank> dimensions{};
  for (int n = 0; n < region.rank; ++n) {
    const int d = order == Order::left ? n : region.rank - 1 - n;
    int place = n;
    while (order == Order::any && place > 0 &&
           std::abs(region.strides[dimensions[place - 1]]) > std::abs(region.strides[d])) {
      dimensions[place] = dimensions[place - 1];
      --place;
    }
    dimensions[place] = d;
  }
  return dimensions;
}

std::int64_t bytes_below_first(const Region& region) {
  std::int64_t elements = 0;
  for (int d = 0; d < region.rank; ++d) {
    if (region.extents[d] == 0) return 0;
    if (region.strides[d] < 0) elements -= (region.extents[d] - 1) * region.strides[d];
  }
  return elements * region.element_size;
}

Region ascending(const Region& region) {
  Region result = region;
  if (region.data != nullptr) result.data -= bytes_below_first(region);
  for (int d = 0; d < region.rank; ++d) result.strides[d] = std::abs(region.strides[d]);
  return result;
}

Region packed(const Region& region, Order order) {
  Region result = region;
  const auto dimensions = fastest_first(region, order);
  std::int64_t stride = 1;
  for (int n = 0; n < region.rank; ++n) {
    result.strides[dimensions[n]] = stride;
    stride *= region.extents[dimensions[n]];
  }
  return result;
}

bool is_packed(const Region& region, Order order) {
  const auto dimensions = fastest_first(region, order);
  std::int64_t stride = 1;
  for (int n = 0; n < region.rank; ++n) {
    const int d = dimensions[n];
    if (region.extents[d] > 1 && region.strides[d] != stride) return region.size() == 0;
    stride *= region.extents[d];
  }
  return true;
}

bool same_pattern(const Region& a, const Region& b) {
  if (a.rank != b.rank || a.element_size != b.element_size) return false;
  for (int d = 0; d < a.rank; ++d) {
    if (a.extents[d] != b.extents[d]) return false;
    if (a.extents[d] > 1 && a.strides[d] != b.strides[d]) return false;
  }
  return true;
}

Region stretched(const Region& region, const Region& shape) {
  Region result = region;
  result.rank = shape.rank;
  for (int d = 0; d < shape.rank; ++d) {
    const int own = d - (shape.rank - region.rank);
    result.extents[d] = shape.extents[d];
    result.strides[d] = own >= 0 && region.extents[own] > 1 ? region.strides[own] : 0;
  }
  return result;
}

Index index_at(const Region& region, std::int64_t byte_offset) {
  Index index{};
  std::int64_t rest = byte_offset / region.element_size;
  const auto dimensions = fastest_first(region);
  for (int n = region.rank - 1; n >= 0; --n) {
    const int d = dimensions[n];
    if (region.extents[d] == 1) continue;
    index[d] = rest / region.strides[d];
    rest %= region.strides[d];
  }
  return index;
}

const std::byte* first_difference(const Region& a, const Region& b) {
  const std::byte* first = nullptr;
  for_each_run(a, b, [&](const std::byte* ours, const std::byte* theirs, std::int64_t bytes) {
    if (std::memcmp(ours, theirs, bytes) != 0)
      first = std::mismatch(ours, ours + bytes, theirs).first;
    return first == nullptr;
  });
  return first;
}

StridedCopy plan_copy(const Region& to, const Region& from, const Region& guide) {
  StridedCopy copy{to.data, from.data, to.element_size};
  const auto dimensions = fastest_first(guide);
  for (int n = 0; n < guide.rank; ++n) {
    const int d = dimensions[n];
    const std::int64_t extent = guide.extents[d];
    if (extent == 1) continue;
    const std::int64_t to_stride = to.strides[d] * to.element_size;
    const std::int64_t from_stride = from.strides[d] * from.element_size;
    const int last = copy.rank - 1;
    if (last < 0 && to_stride == copy.run && from_stride == copy.run) {
      copy.run *= extent;
    } else if (last >= 0 && to_stride == copy.to_strides[last] * copy.extents[last] &&
               from_stride == copy.from_strides[last] * copy.extents[last]) {
      copy.extents[last] *= extent;
    } else {
      copy.extents[copy.rank] = extent;
      copy.to_strides[copy.rank] = to_stride;
      copy.from_strides[copy.rank++] = from_stride;
    }
  }
  return copy;
}

}  // namespace wherry::detail
