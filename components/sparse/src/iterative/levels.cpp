#include "iterative/levels.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wherry::detail::sparse {
namespace {

/// The number of rows in each level of a triangle, to whose `entries` it adds.
Indices level_widths(const Compressed& rows, std::int64_t n, bool is_lower, std::int64_t& entries) {
  Indices level_of(n);
  Indices widths;
  for (std::int64_t turn = 0; turn < n; ++turn) {
    const std::int64_t i = is_lower ? turn : n - 1 - turn;
    for (auto e = rows.starts[i]; e < rows.starts[i + 1]; ++e) {
      const std::int64_t j = rows.indices[e];
      if (is_lower ? j >= i : j <= i) continue;
      level_of[i] = std::max(level_of[i], level_of[j] + 1);
      ++entries;
    }
    if (level_of[i] == static_cast<std::int64_t>(widths.size())) widths.push_back(0);
    ++widths[level_of[i]];
  }
  return widths;
}

}  // namespace

Levels::Levels(const Compressed& rows)
    : n(static_cast<std::int64_t>(rows.starts.size()) - 1), lower_entries(n), upper_entries(n) {
  const Indices lower = level_widths(rows, n, true, lower_entries);
  const Indices upper = level_widths(rows, n, false, upper_entries);
  count = static_cast<std::int64_t>(std::max(lower.size(), upper.size()));
  widest = *std::max_element(lower.begin(), lower.end());
}

std::string Levels::obstacle(std::int64_t room, bool splits_levels,
                             bool scans_for_each_level) const {
  constexpr std::int64_t most_scanned_rows = 10'000'000'000;
  if (scans_for_each_level && count > most_scanned_rows / n) {
    return "its triangles have " + std::to_string(count) + " levels, and this Kokkos Kernels " +
           "would scan all " + std::to_string(n) + " rows for each";
  }
  const std::int64_t width =
      splits_levels ? std::min<std::int64_t>(widest, affordable_level_width(n)) : widest;
  if (width <= room / 4 / (n * std::int64_t{sizeof(int)})) return {};
  return "Kokkos Kernels would take " + byte_count(n * std::int64_t{sizeof(int)}) +
         " for each of the " + std::to_string(width) + " rows of its widest level";
}

int affordable_level_width(std::int64_t n) {
  return static_cast<int>(std::max<std::int64_t>(32, (std::int64_t{16} << 20) / n));
}

}  // namespace wherry::detail::sparse
