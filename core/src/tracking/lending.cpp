// While with_views has lent a copy to user code, the source itself is out of date.

#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/binding.hpp>

#include "checks/checks.hpp"
#include "tracking/lease.hpp"
#include "tracking/whereabouts.hpp"

namespace wherry::detail {
namespace {

thread_local const Binding* innermost_lender = nullptr;

}  // namespace

void Binding::begin_lending() {
  outer_lender_ = std::exchange(innermost_lender, this);
  is_lending_ = true;
}

void Binding::end_lending() {
  is_lending_ = false;
  innermost_lender = outer_lender_;
}

bool Binding::any_is_lending() { return innermost_lender != nullptr; }

bool Binding::is_lent(const Source& source) {
  for (const Binding* lender = innermost_lender; lender != nullptr;
       lender = lender->outer_lender_) {
    for (const Slot& lent : *lender) {
      if (share_elements(source, *lent.source)) return true;
    }
  }
  return false;
}

void Binding::reconcile_with_lenders(const Label& user, const Source& source, Side side,
                                     bool writes) {
  for (const Binding* lender = innermost_lender; lender != nullptr;
       lender = lender->outer_lender_) {
    const Side lent_on = side_of(lender->queue_.space);
    Lease* const lease = lender->lease_.get();
    for (const Slot& lent : *lender) {
      if (!writes && lent.demand->access == Access::in) continue;
      if (!share_elements(source, *lent.source)) continue;
      const bool is_copy = lent.handle->data != lent.region->data;
      const bool has_sides =
          lent.source->is_dual() || (lease != nullptr && lease->is_tracked(lent.number));
      if (is_copy || (writes && side != lent_on && has_sides)) {
        throw Error(
            user.describe() + " uses " + source.name() + " inside a with_views on " +
            space_name(lender->queue_.space) +
            " that works on a copy of it, so one would miss the other's writes. Use the View "
            "that with_views passed instead.");
      }
      // The user code may have written by now, and the source must not think otherwise.
      if (lease != nullptr) lease->record(lent.number, Written::all);
      if (writes && lender->checks_ != nullptr) lender->checks_->excuse(*lent.region);
    }
  }
}

}  // namespace wherry::detail
