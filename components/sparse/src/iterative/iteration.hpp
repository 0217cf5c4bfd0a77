#pragma once

#include "call/members.hpp"
#include "context.hpp"

namespace wherry::detail::sparse {

/// The iterative side of a solver. It keeps the pattern, and the last matrix with its
/// preconditioner, on the space that it last ran on.
class Iteration {
 public:
  Iteration();
  ~Iteration();

  /// Takes the systems of one chunk to their statuses, one by one. The job has the chunk's data,
  /// whose first member is `first`.
  void settle(const Context& context, const Job& job, std::int64_t first, const Members& members);

  /// That it takes from the pools.
  static std::int64_t most_bytes(const Problem& problem);

  /// Call when the stored values change.
  void forget_values();

 private:
  struct Kept;

  Kept& kept_for(const Context& context);
  Members iterate_each(const Context& context, const Job& job, std::int64_t first,
                       const Members& members);

  std::unique_ptr<Kept> kept_[2];  // for A and for its transpose
};

}  // namespace wherry::detail::sparse
