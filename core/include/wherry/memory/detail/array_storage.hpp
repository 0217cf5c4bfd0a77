#pragma once

// The compiled part of an Array.

#include <limits>
#include <string>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// Zeros. A resize keeps to `order`, or to the order of the strides for `Order::any`.
SourceRef make_array(const std::string& label, const Region& shape, Order order);

/// No elements until it is resized.
SourceRef make_unallocated_array(const std::string& label, std::int64_t element_size, int rank,
                                 Order order);

/// A copy of `values`, made on the side to which the least has to move.
SourceRef make_array(const std::string& label, const Region& shape, Order order, Source& values,
                     CallSite site);

/// What a subview takes of one dimension.
struct Cut {
  static constexpr std::int64_t to_the_end = std::numeric_limits<std::int64_t>::min();

  std::int64_t begin = 0;
  std::int64_t end = to_the_end;
  bool keeps_dimension = true;
};

/// Takes one cut for each dimension.
SourceRef make_subview(const SourceRef& array, const Cut* given);

/// Resizes all of them, or throws and resizes none.
void resize_arrays(const SourceRef* arrays, int count, const std::int64_t* extents);

}  // namespace wherry::detail
