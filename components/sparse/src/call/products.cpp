#include "call/products.hpp"

#include <numeric>

#include "call/lists.hpp"

namespace wherry::detail::sparse {
namespace {

/// Those of `Places`, one after another.
Indices lists_of(const Structure& structure) {
  const std::int64_t entries = structure.entries();
  Indices lists(3 * entries + structure.n + 1);
  const auto starts = lists.begin() + 3 * entries;
  std::int64_t next = 2 * entries;
  structure.rows_of(false).for_each([&](auto row, auto column, auto first) {
    for (auto k = first; k >= 0; k = structure.duplicate_of(k)) {
      lists[k] = row;
      lists[entries + k] = column;
      lists[next++] = k;
      ++starts[row + 1];
    }
  });
  std::partial_sum(starts, lists.end(), starts);
  return lists;
}

}  // namespace

void Products::take(const Call& call, const PatternProduct& product) {
  if (lists_.get() == nullptr)
    lists_ =
        array_of("wherry::sparse::pattern", lists_of(*structure_).data(), bytes(), call.label());
  Lease lease(call.label(), call.queue);
  lease.add(*lists_, Access::in);
  lease.open();
  const auto* const rows = reinterpret_cast<const std::int64_t*>(lease.region(0).data);
  const std::int64_t entries = structure_->entries();
  take_product(call, product, {rows, rows + entries, rows + 2 * entries, rows + 3 * entries});
  lease.finish(Written::nothing);
}

}  // namespace wherry::detail::sparse
