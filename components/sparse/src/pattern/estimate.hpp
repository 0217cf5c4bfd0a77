#pragma once

// What a factorisation would cost, found for far less than that.

#include "direct/klu.hpp"

namespace wherry::detail::sparse {

struct Estimate {
  double flops;
  double fill;  // the elements of the factors
};

inline Estimate estimate_of(const KluAnalysis& analysis) {
  return {analysis.estimated_flops(), analysis.estimated_fill()};
}

/// Orders only the unknowns that walks from two places in a pattern reach first.
class Samples {
 public:
  /// A smaller pattern is ordered at once, in about the time that sampling would save.
  static constexpr std::int64_t least_pattern_size = 65'536;

  explicit Samples(const Structure& structure) : structure_(structure) {}

  /// Takes four times as many unknowns. Returns false if that is much of the whole.
  bool grow();

  /// After `grow`. From the cheaper place, since one dense spot says little about the rest.
  const Estimate& whole() const { return whole_; }

  /// Of a part itself, and so no guess.
  double fill_seen() const;

 private:
  const Structure& structure_;
  std::int64_t size_ = least_pattern_size / 64;
  Estimate parts_[2] = {};
  Estimate whole_{};
};

}  // namespace wherry::detail::sparse
