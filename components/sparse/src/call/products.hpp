#pragma once

#include "call/launches.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// Products with the matrices of one pattern. Its lists are an Array, made when first needed.
class Products {
 public:
  explicit Products(std::shared_ptr<const Structure> structure)
      : structure_(std::move(structure)) {}

  /// That its lists take.
  std::int64_t bytes() const { return 8 * (3 * structure_->entries() + structure_->n + 1); }

  /// The arrays are where the call runs.
  void take(const Call& call, const PatternProduct& product);

 private:
  std::shared_ptr<const Structure> structure_;
  SourceRef lists_;
};

}  // namespace wherry::detail::sparse
