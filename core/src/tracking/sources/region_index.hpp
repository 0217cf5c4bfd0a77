#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <tuple>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// Finds, among regions that share no bytes, those that may overlap another. It takes logarithmic
/// time also where their spans overlap, as those of a matrix's columns do.
class RegionIndex {
 public:
  void add(const Region& region, void* item);
  void remove(const Region& region, void* item);
  void clear() { items_.clear(); }

  /// The first item near the region that `overlaps` accepts, or null.
  void* find(const Region& region, const std::function<bool(void*)>& overlaps) const;

 private:
  struct Key {
    int level;            // the span is at most 2^level bytes
    std::int64_t cell;    // of that size, in which it begins
    std::int64_t period;  // divides the distance between any two of its runs; 0 for just one
    std::int64_t width;   // a power of two, at least that of a run
    std::int64_t phase;   // where in the period the runs begin

    auto tied() const { return std::tie(level, cell, period, width, phase); }
    bool operator<(const Key& other) const { return tied() < other.tied(); }
  };

  static Key key_of(const Region& region);

  std::multimap<Key, void*> items_;
};

}  // namespace wherry::detail
