#include <algorithm>
#include <cstring>

#include "device/strided_copy.hpp"
#include "serial/sizes.hpp"

namespace wherry::detail {
namespace {

struct Row {
  std::byte* to;
  const std::byte* from;
  std::int64_t to_stride;
  std::int64_t from_stride;
  std::int64_t runs;
};

template <class Size>
void copy_runs(Row row, Size run) {
  if (row.from == nullptr) {
    for (std::int64_t i = 0; i < row.runs; ++i) std::memset(row.to + i * row.to_stride, 0, run);
    return;
  }
  for (std::int64_t i = 0; i < row.runs; ++i) {
    std::memcpy(row.to + i * row.to_stride, row.from + i * row.from_stride, run);
  }
}

}  // namespace

void copy_part_on_host(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                       PackedEnd packed) {
  for (std::int64_t position = begin; position < end;) {
    const std::int64_t into_run = position % copy.run;
    Row row{copy.to + into_run, nullptr, copy.to_strides[0], copy.from_strides[0], 1};
    std::int64_t from = into_run;
    std::int64_t left_in_row = 1;
    std::int64_t rest = position / copy.run;
    for (int d = 0; d < copy.rank; ++d) {
      const std::int64_t index = rest % copy.extents[d];
      rest /= copy.extents[d];
      if (d == 0) left_in_row = copy.extents[0] - index;
      if (packed != PackedEnd::to) row.to += index * copy.to_strides[d];
      from += index * copy.from_strides[d];
    }
    if (packed == PackedEnd::to) {
      row.to = copy.to + (position - begin);
      row.to_stride = copy.run;
    } else if (packed == PackedEnd::from) {
      from = position - begin;
      row.from_stride = copy.run;
    }
    if (copy.from != nullptr) row.from = copy.from + from;

    // The part may begin or end in the middle of a run.
    const std::int64_t length = std::min(copy.run - into_run, end - position);
    if (length == copy.run) row.runs = std::min(left_in_row, (end - position) / copy.run);
    with_constant_size(length, [&](auto run) { copy_runs(row, run); });
    position += row.runs * length;
  }
}

}  // namespace wherry::detail
