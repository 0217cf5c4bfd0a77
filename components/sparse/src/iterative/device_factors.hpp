#pragma once

#include "iterative/algebra.hpp"
#include "pattern/problem.hpp"

namespace wherry::detail::sparse {

/// The factors that cuDSS makes of a loaded matrix. The first take the pivots and units that there
/// are, since a matching can cost more than the rest together. The second take a new matching.
class DeviceFactors {
 public:
  DeviceFactors(const Problem& problem, const Compressed& rows) : problem_(problem), rows_(rows) {}

  /// Call when the values change.
  void forget() { is_factored_ = is_matched_ = has_given_up_ = false; }

  /// Until then, there are neither factors nor a next.
  void give_up() {
    is_factored_ = false;
    has_given_up_ = true;
  }

  bool is_analysed() const { return cudss_ != nullptr; }
  bool is_factored() const { return is_factored_; }

  /// Whether there are other factors to try.
  bool has_next() const {
    return !has_given_up_ && !is_too_large_ && !(is_factored_ && is_matched_);
  }

  /// Throws `OutOfMemory` if the device has no room for them, or the options allow none.
  void make_next(const Call& call, Algebra& algebra);

 private:
  void analyse(const Call& call, std::vector<int> places);
  void factor(const Call& call, Algebra& algebra, bool matches);
  void match(const Call& call, Algebra& algebra);

  const Problem& problem_;
  const Compressed& rows_;
  std::unique_ptr<Cudss> cudss_;
  std::vector<int> places_;
  bool is_factored_ = false;
  bool is_matched_ = false;
  bool has_given_up_ = false;
  bool is_too_large_ = false;  // for any values
};

}  // namespace wherry::detail::sparse
