#include "pattern/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace wherry::detail::sparse {
namespace {

Estimate estimate_around(const Structure& structure, std::int64_t seed, std::int64_t size) {
  const Compressed& rows = structure.rows_of(false);
  std::vector<int> place(structure.n, -1);
  Indices reached;
  const auto reach = [&](std::int64_t i) {
    if (place[i] >= 0 || static_cast<std::int64_t>(reached.size()) == size) return;
    place[i] = static_cast<int>(reached.size());
    reached.push_back(i);
  };

  Compressed part{{0}, {}, {}};
  part.indices.reserve(size);
  for (std::int64_t done = 0; done < size; ++done) {
    for (; static_cast<std::int64_t>(reached.size()) == done; seed = (seed + 1) % structure.n)
      reach(seed);
    for (auto e = rows.starts[reached[done]]; e < rows.starts[reached[done] + 1]; ++e) {
      reach(rows.indices[e]);
      if (place[rows.indices[e]] >= 0) part.indices.push_back(place[rows.indices[e]]);
    }
    std::sort(part.indices.begin() + part.starts.back(), part.indices.end());
    part.starts.push_back(static_cast<std::int64_t>(part.indices.size()));
  }
  return estimate_of(KluAnalysis(part));
}

/// For `times` as many unknowns as `part` has, if costs go on growing as they did from a quarter.
Estimate extrapolate(const Estimate& quarter, const Estimate& part, double times) {
  const auto grown = [times](double before, double now, double most_power) {
    const double power = std::log2((now + 1) / (before + 1)) / 2;
    return now * std::pow(times, std::clamp(power, 1.0, most_power));
  };
  return {grown(quarter.flops, part.flops, 3), grown(quarter.fill, part.fill, 2)};
}

}  // namespace

bool Samples::grow() {
  if (16 * size_ > structure_.n) return false;
  const bool is_first = parts_[0].fill == 0;
  Estimate found[4] = {{}, {}, parts_[0], parts_[1]};  // the last two are of a quarter
  run_tasks(is_first ? 4 : 2, [&](std::int64_t task) {
    const std::int64_t seed = task % 2 == 0 ? structure_.n / 3 : structure_.n / 4 * 3;
    found[task] = estimate_around(structure_, seed, task < 2 ? 4 * size_ : size_);
  });
  size_ *= 4;
  const double times = static_cast<double>(structure_.n) / static_cast<double>(size_);
  whole_ = {HUGE_VAL, HUGE_VAL};
  for (const int place : {0, 1}) {
    const Estimate whole = extrapolate(found[2 + place], parts_[place] = found[place], times);
    if (whole.flops < whole_.flops) whole_ = whole;
  }
  return true;
}

double Samples::fill_seen() const { return std::max(parts_[0].fill, parts_[1].fill); }

}  // namespace wherry::detail::sparse
