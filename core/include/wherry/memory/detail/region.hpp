#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

inline constexpr int max_rank = 8;

/// `any` stands for run-time strides; the other two are packed.
enum class Order { any, right, left };

/// The elements of an array, without their type.
struct Region {
  std::byte* data = nullptr;
  Memory memory = Memory::host;
  int rank = 0;
  std::int64_t element_size = 1;
  // Set only up to the rank: clearing all of them would show in the cost of a launch.
  std::int64_t extents[max_rank];
  std::int64_t strides[max_rank];  // in elements, and may be negative

  std::int64_t size() const {
    std::int64_t elements = 1;
    for (int d = 0; d < rank; ++d) elements *= extents[d];
    return elements;
  }
  std::int64_t bytes() const { return size() * element_size; }

  /// Leaves the region with no elements, even at rank 0.
  void make_empty() {
    if (size() == 0) return;
    if (rank == 0) strides[rank++] = 1;
    extents[0] = 0;
  }

  /// Bytes from the lowest element to the end of the highest.
  std::int64_t span() const;

  /// As in "(4, 3)".
  std::string shape() const;
};

/// A packed region with no data yet. Throws a `ShapeError` for negative or oversized extents.
Region make_region(std::int64_t element_size, int rank, const std::int64_t* extents, Order order);

/// The same shape without gaps. `Order::any` keeps the order that the dimensions have in memory.
Region packed(const Region& region, Order order);

/// Whether the strides are those of `packed(region, order)`, wherever they matter.
bool is_packed(const Region& region, Order order);

}  // namespace wherry::detail
