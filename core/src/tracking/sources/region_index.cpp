#include "tracking/sources/region_index.hpp"

#include <limits>
#include <numeric>

#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

constexpr std::int64_t beyond_all = std::numeric_limits<std::int64_t>::max();

constexpr std::int64_t most_phases = 64;

struct Runs {
  std::int64_t begin;
  std::int64_t period = 0;
  std::int64_t width;

  explicit Runs(const Region& given) {
    const Region region = ascending(given);
    const StridedCopy walk = plan_copy(region, region, region);
    begin = reinterpret_cast<std::intptr_t>(region.data);
    width = walk.run;
    for (int d = 0; d < walk.rank; ++d) period = std::gcd(period, walk.to_strides[d]);
  }
};

int bits_to_hold(std::int64_t bytes) {
  int bits = 0;
  while ((std::int64_t{1} << bits) < bytes) ++bits;
  return bits;
}

}  // namespace

RegionIndex::Key RegionIndex::key_of(const Region& region) {
  const Runs runs(region);
  const int level = bits_to_hold(region.span());
  return {level, runs.begin >> level, runs.period, std::int64_t{1} << bits_to_hold(runs.width),
          runs.period > 0 ? runs.begin % runs.period : 0};
}

void RegionIndex::add(const Region& region, void* item) { items_.emplace(key_of(region), item); }

void RegionIndex::remove(const Region& region, void* item) {
  auto entry = items_.lower_bound(key_of(region));
  while (entry->second != item) ++entry;
  items_.erase(entry);
}

void* RegionIndex::find(const Region& region, const std::function<bool(void*)>& overlaps) const {
  const Runs runs(region);
  const std::int64_t last_byte = runs.begin + region.span() - 1;
  const auto among_phases = [&](Key from, std::int64_t first, std::int64_t last) -> void* {
    Key to = from;
    from.phase = first;
    to.phase = last;
    for (auto entry = items_.lower_bound(from); entry != items_.end() && !(to < entry->first);
         ++entry) {
      if (overlaps(entry->second)) return entry->second;
    }
    return nullptr;
  };

  for (auto next = items_.begin(); next != items_.end();) {
    Key group = next->first;
    const std::int64_t first_cell = (runs.begin >> group.level) - 1;
    if (group.cell < first_cell || group.cell > last_byte >> group.level) {
      next = items_.lower_bound(group.cell < first_cell ? Key{group.level, first_cell, 0, 0, 0}
                                                        : Key{group.level + 1, 0, 0, 0, 0});
      continue;
    }
    // Where the region's runs have few phases in the group's period, only near ones can meet them.
    const std::int64_t period = group.period;
    const std::int64_t step = std::gcd(period, runs.period);
    const bool has_few_phases =
        period > 0 && period / step <= most_phases && runs.width + group.width <= step;
    void* found = has_few_phases ? nullptr : among_phases(group, 0, beyond_all);
    for (std::int64_t shift = 0; has_few_phases && found == nullptr && shift < period;
         shift += step) {
      const std::int64_t first = (runs.begin + shift + period - group.width + 1) % period;
      const std::int64_t last = (runs.begin + shift + runs.width - 1) % period;
      found = among_phases(group, first, first <= last ? last : beyond_all);
      if (found == nullptr && first > last) found = among_phases(group, 0, last);
    }
    if (found != nullptr) return found;
    group.phase = beyond_all;
    next = items_.upper_bound(group);
  }
  return nullptr;
}

}  // namespace wherry::detail
