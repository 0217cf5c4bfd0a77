#pragma once

#include "call/batch.hpp"
#include "call/members.hpp"

namespace wherry::detail::sparse {

/// The systems of a call, and which of them are to be solved.
struct Selection {
  std::int64_t members;
  std::vector<char> mask;  // empty if all are active

  bool is_active(std::int64_t k) const { return mask.empty() || mask[k] != 0; }

  /// A result keeps the rows of inactive members.
  Access result_access() const { return mask.empty() ? Access::overwrite : Access::inout; }

  /// Every active member starts as solved.
  void prepare(Outcome& outcome, const Options& options) const {
    if (!outcome.statuses.empty()) return;
    outcome.statuses.resize(members);
    outcome.errors.resize(members);
    if (options.estimate_error) outcome.forward_errors.emplace(members);
    for (std::size_t k = 0; k < mask.size(); ++k) {
      if (mask[k] == 0) outcome.statuses[k] = Status::inactive;
    }
  }

  Members in(const Batch::Chunk& chunk) const {
    if (mask.empty()) return Members::first(chunk.count);
    Members active;
    for (int k = 0; k < chunk.count; ++k) {
      if (is_active(chunk.first + k)) active.add(k);
    }
    return active;
  }
};

}  // namespace wherry::detail::sparse
