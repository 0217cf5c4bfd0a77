#include "direct/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace wherry::detail::sparse {
namespace {

constexpr int kinds = 3 * (Step::most_terms + 1);

/// Steps of one kind take the same branches.
int kind_of(const Step& step) {
  const auto unused = std::count(step.left, step.left + Step::most_terms, Step::none);
  return (std::min(step.scale, 0) - Step::invert) * (Step::most_terms + 1) +
         static_cast<int>(unused);
}

}  // namespace

int Schedule::level_of(const Product& product) const {
  return std::max(factor_level(product.left), written_[product.right]);
}

void Schedule::update(int target, std::vector<Product>& products, int scale) {
  if (products.empty() && scale == Step::none) return;
  std::sort(products.begin(), products.end(), [&](const Product& a, const Product& b) {
    return std::pair(level_of(a), a.left) < std::pair(level_of(b), b.left);
  });
  // The last step is a full one, so that the fewest wait for the latest operands.
  const int all = static_cast<int>(products.size());
  int count = all == 0 ? 0 : (all - 1) % Step::most_terms + 1;
  int done = 0;
  do {
    add_step(target, products.data() + done, count, done + count == all ? scale : Step::none);
    done += count;
    count = Step::most_terms;
  } while (done < all);
  products.clear();
}

void Schedule::add_step(int target, const Product* products, int count, int scale) {
  Step step{target, scale, {}, {}};
  std::fill_n(step.left, Step::most_terms, Step::none);
  int level = std::max({written_[target], read_[target], factor_level(scale)});
  for (int t = 0; t < count; ++t) {
    step.left[t] = products[t].left;
    step.right[t] = products[t].right;
    level = std::max(level, level_of(products[t]));
  }
  written_[target] = ++level;
  for (int t = 0; t < count; ++t) read_[step.right[t]] = std::max(read_[step.right[t]], level);
  steps_.push_back(step);
  levels_.push_back(level);
}

Program Schedule::finish(Tables& tables) const {
  const std::size_t depth = levels_.empty() ? 0 : *std::max_element(levels_.begin(), levels_.end());
  const auto group_of = [&](std::size_t s) {
    return static_cast<std::size_t>(levels_[s] - 1) * kinds + kind_of(steps_[s]);
  };
  std::vector<int> next(depth * kinds + 1);
  for (std::size_t s = 0; s < steps_.size(); ++s) ++next[group_of(s) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());

  std::vector<int> level_ends(depth + 2, next.back());
  int widest = 0;
  for (std::size_t level = 0; level < depth; ++level) {
    level_ends[level] = next[(level + 1) * kinds];
    widest = std::max(widest, level_ends[level] - next[level * kinds]);
  }
  std::vector<Step> sorted(steps_.size());
  for (std::size_t s = 0; s < steps_.size(); ++s) sorted[next[group_of(s)]++] = steps_[s];
  return {tables.add(sorted), tables.add(level_ends), widest};
}

}  // namespace wherry::detail::sparse
