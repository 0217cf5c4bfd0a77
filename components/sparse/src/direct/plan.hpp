#pragma once

#include <wherry/memory/detail/source.hpp>

#include "direct/klu.hpp"
#include "direct/tables.hpp"

namespace wherry::detail::sparse {

/// One choice of pivots, as programs that any system of the pattern can replay.
class Plan {
 public:
  /// Null if the programs would be too long.
  static std::shared_ptr<Plan> of(const Structure& structure, const KluFactors& factors);

  /// Whether a plan may be worth trying, before anything is factored.
  static bool may_fit(const Structure& structure, const KluAnalysis& analysis);

  /// The tables as an Array, for the spaces that need a copy.
  Source& tracked_tables(const Label& user) const;

  Ordering ordering;
  Elimination elimination;
  Sweep plain;
  Sweep transposed;
  Tables tables;

 private:
  mutable SourceRef tracked_;
};

}  // namespace wherry::detail::sparse
