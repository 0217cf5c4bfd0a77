#pragma once

#include <cstddef>
#include <cstdint>

namespace wherry::detail {

/// Runs of contiguous bytes to be copied, laid out over up to eight dimensions, innermost first.
struct StridedCopy {
  static constexpr int max_rank = 8;

  std::byte* to = nullptr;
  const std::byte* from = nullptr;  // null stands for zeros
  std::int64_t run = 0;
  int rank = 0;
  std::int64_t extents[max_rank] = {};
  std::int64_t to_strides[max_rank] = {};  // in bytes
  std::int64_t from_strides[max_rank] = {};

  std::int64_t bytes() const {
    std::int64_t total = run;
    for (int d = 0; d < rank; ++d) total *= extents[d];
    return total;
  }

  /// Where a run begins at the end that has these strides.
  std::int64_t offset_of_run(std::int64_t number, const std::int64_t* strides) const {
    std::int64_t offset = 0;
    for (int d = 0; d < rank; number /= extents[d++]) offset += number % extents[d] * strides[d];
    return offset;
  }
};

/// Which end of a copy, if any, is a buffer that holds just the bytes being copied, packed.
enum class PackedEnd { none, to, from };

/// On the calling thread, copies the bytes from `begin` to `end`, counted along the runs.
void copy_part_on_host(const StridedCopy& copy, std::int64_t begin, std::int64_t end,
                       PackedEnd packed = PackedEnd::none);

}  // namespace wherry::detail
