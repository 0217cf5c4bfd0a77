#include "pattern/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wherry::detail::sparse {
namespace {

Estimate estimate_around(const Structure& structure, std::int64_t seed, std::int64_t size) {
  const Compressed& rows = structure.rows_of(false);
  Indices place(structure.n, -1);
  Indices reached;
  const auto reach = [&](std::int64_t i) {
    if (place[i] >= 0 || static_cast<std::int64_t>(reached.size()) == size) return;
    place[i] = static_cast<std::int64_t>(reached.size());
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

Samples::Samples(const Structure& structure) : structure_(structure) {
  places_[0].seed = structure.n / 3;
  places_[1].seed = structure.n / 4 * 3;
  for (Place& place : places_) place.part = estimate_around(structure, place.seed, size_);
}

bool Samples::grow() {
  if (16 * size_ > structure_.n) return false;
  size_ *= 4;
  const double times = static_cast<double>(structure_.n) / static_cast<double>(size_);
  whole_ = {HUGE_VAL, HUGE_VAL};
  for (Place& place : places_) {
    const Estimate quarter =
        std::exchange(place.part, estimate_around(structure_, place.seed, size_));
    const Estimate whole = extrapolate(quarter, place.part, times);
    if (whole.flops < whole_.flops) whole_ = whole;
  }
  return true;
}

double Samples::fill_seen() const { return std::max(places_[0].part.fill, places_[1].part.fill); }

}  // namespace wherry::detail::sparse
