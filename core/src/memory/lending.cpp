// While with_views has lent a copy to user code, the source itself is out of date.

#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/binding.hpp>

#include "memory/overlap.hpp"

namespace wherry::detail {
namespace {

thread_local const Binding* innermost_lender = nullptr;

bool is_same_data(const Source& a, const Source& b) {
  if (a.is_tracked() || b.is_tracked()) return &a == &b;
  return overlap(a.shape(), b.shape());
}

}  // namespace

void Binding::begin_lending() {
  outer_lender_ = std::exchange(innermost_lender, this);
  is_lending_ = true;
}

void Binding::end_lending() {
  if (std::exchange(is_lending_, false)) innermost_lender = outer_lender_;
}

bool Binding::any_is_lending() { return innermost_lender != nullptr; }

void Binding::reconcile_with_lenders(const Label* user, const Source& source, Side side,
                                     bool writes) {
  for (const Binding* lender = innermost_lender; lender != nullptr;
       lender = lender->outer_lender_) {
    const Side lent_on = side_of(lender->queue_.space);
    for (const Slot& lent : *lender) {
      if (!writes && lent.demand->access == Access::in) continue;
      if (!is_same_data(source, *lent.source)) continue;
      const bool is_copy = lent.handle->data != lent.region->data;
      if (!is_copy && !(writes && side != lent_on && lent.source->has_sides())) {
        // The user code may have written by now, and the source must not think otherwise.
        if (lent.demand->access != Access::in) lent.source->release(lender->queue_, Written::all);
        continue;
      }
      throw Error((user != nullptr ? user->describe() : "a copy made outside a launch") + " uses " +
                  source.name() + " inside a with_views on " + space_name(lender->queue_.space) +
                  " that works on a copy of it, so one would miss the other's writes. Use the View "
                  "that with_views passed instead.");
    }
  }
}

}  // namespace wherry::detail
