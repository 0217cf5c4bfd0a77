#include "tracking/loan.hpp"

#include "tracking/location.hpp"

namespace wherry::detail {

bool Loan::any_includes(const Source& source) {
  for (const Loan* loan = innermost_; loan != nullptr; loan = loan->outer_) {
    for (const Slot& lent : loan->data_) {
      if (share_elements(source, *lent.source)) return true;
    }
  }
  return false;
}

void Loan::reconcile(const Label& user, const Source& source, Side side, bool writes) {
  for (const Loan* loan = innermost_; loan != nullptr; loan = loan->outer_) {
    Lease* const lease = loan->lease_;
    for (const Slot& lent : loan->data_) {
      if (!(writes || lent.writes()) || !share_elements(source, *lent.source)) continue;
      const bool is_copy = lent.handle->data != lent.region->data;
      const bool has_sides =
          lent.source->is_dual() || (lease != nullptr && lease->is_tracked(lent.number));
      if (is_copy || (writes && side != side_of(loan->space_) && has_sides)) {
        throw Error(
            user.describe() + " uses " + source.name() + " inside a with_views on " +
            space_name(loan->space_) +
            " that works on a copy of it, so one would miss the other's writes. Use the View "
            "that with_views passed instead.");
      }
      // The user code may have written by now, and the source must not think otherwise.
      if (lease != nullptr) lease->record(lent.number, Written::all);
      if (writes) loan->expect_write_(*lent.region);
    }
  }
}

}  // namespace wherry::detail
