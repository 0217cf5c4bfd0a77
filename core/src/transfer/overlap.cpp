
#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <vector>

#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// Decides whether a target is a sum of steps, each taken at most a given number of times.
class StepSum {
 public:
  void add_bytes_of(const Region& region) {
    most_[1] += region.element_size - 1;
    for (int d = 0; d < region.rank; ++d) {
      if (region.strides[d] != 0) {
        most_[std::abs(region.strides[d]) * region.element_size] += region.extents[d] - 1;
      }
    }
  }

  bool may_reach(std::int64_t target) {
    std::int64_t reach = 0;
    std::int64_t divisor = 0;
    for (const auto& [step, most] : most_) {
      if (most == 0) continue;
      divisor = std::gcd(divisor, step);
      terms_.push_back({step, most, reach, divisor});
      reach += step * most;
    }
    return search(terms_.size(), target);
  }

 private:
  struct Term {
    std::int64_t step;
    std::int64_t most;
    std::int64_t reach_below;  // the largest sum of the smaller steps
    std::int64_t divisor;      // of this step and the smaller ones
  };

  // NOLINTNEXTLINE(misc-no-recursion): one level for each dimension
  bool search(std::size_t terms, std::int64_t target) {
    if (terms == 0) return target == 0;
    const Term& term = terms_[terms - 1];
    if (target % term.divisor != 0) return false;
    const std::int64_t shortfall = std::max<std::int64_t>(target - term.reach_below, 0);
    const std::int64_t fewest = (shortfall + term.step - 1) / term.step;
    for (auto times = std::min(term.most, target / term.step); times >= fewest; --times) {
      if (--tries_left_ < 0 || search(terms - 1, target - times * term.step)) return true;
    }
    return false;
  }

  std::map<std::int64_t, std::int64_t> most_;
  std::vector<Term> terms_;
  int tries_left_ = 1 << 20;
};

}  // namespace

bool overlap(const Region& a, const Region& b) {
  return overlap(a, reinterpret_cast<std::intptr_t>(a.data), b,
                 reinterpret_cast<std::intptr_t>(b.data));
}

bool overlap(const Region& a, std::int64_t a_begin, const Region& b, std::int64_t b_begin) {
  a_begin -= bytes_below_first(a);
  b_begin -= bytes_below_first(b);
  if (a_begin < b_begin ? a_begin + a.span() <= b_begin : b_begin + b.span() <= a_begin) {
    return false;
  }
  if (a.size() == 0 || b.size() == 0) return false;
  if (a_begin == b_begin) return true;

  // Walking up from a's lowest byte and down from b's highest, the two must be able to meet.
  StepSum sum;
  sum.add_bytes_of(a);
  sum.add_bytes_of(b);
  return sum.may_reach(b_begin + b.span() - 1 - a_begin);
}

bool overlaps_itself(const Region& region) {
  const auto dimensions = fastest_first(region);
  std::int64_t last = 0;
  for (int n = 0; n < region.rank; ++n) {
    const int d = dimensions[n];
    const std::int64_t step = std::abs(region.strides[d]);
    if (region.extents[d] > 1 && step <= last) return region.size() > 0;
    last += (region.extents[d] - 1) * step;
  }
  return false;
}

}  // namespace wherry::detail
