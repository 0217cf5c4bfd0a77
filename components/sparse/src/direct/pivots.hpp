#pragma once

#include "direct/plan.hpp"

namespace wherry::detail::sparse {

/// The plans that a solver keeps, in the order to try them. It drops those that rarely help, and
/// rations new ones, which cost far more than one system's factors.
class Pivots {
 public:
  std::size_t count() const { return entries_.size(); }
  const std::shared_ptr<Plan>& plan(std::size_t i) const { return entries_[i].plan; }
  std::int64_t most_slots() const;
  std::int64_t most_table_bytes() const;

  bool has(const Ordering& ordering) const;

  /// Whether to make another plan, when KLU would otherwise run on so many threads.
  bool may_add(int threads) const;
  void add(std::shared_ptr<Plan> plan, int threads);

  /// Returns whether the plan was worth trying.
  bool note_try(const Plan& plan, std::int64_t tried, std::int64_t suited);
  void note_factored_by_klu(std::int64_t count);

  /// Puts the plan first that suited the most since the last time.
  void end_call();

 private:
  struct Entry {
    std::shared_ptr<Plan> plan;
    double tried = 0;  // these two fade from call to call
    double suited = 0;
    std::int64_t suited_now = 0;
  };

  std::vector<Entry> entries_;
  double debt_ = 0;  // in systems that KLU could have factored in the time
};

}  // namespace wherry::detail::sparse
