#include "sparse/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace wherry::detail::sparse {

Estimate estimate_part(const Structure& structure, std::int64_t size) {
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
  std::int64_t seed = structure.n / 2;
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
  return estimate_of(KluAnalysis(size, part));
}

Estimate extrapolate(const Estimate& quarter, const Estimate& part, double times) {
  const auto grown = [times](double before, double now, double most_power) {
    const double power = std::log2((now + 1) / (before + 1)) / 2;
    return now * std::pow(times, std::clamp(power, 1.0, most_power));
  };
  return {grown(quarter.flops, part.flops, 3), grown(quarter.fill, part.fill, 2)};
}

}  // namespace wherry::detail::sparse
