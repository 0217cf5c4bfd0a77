#include "direct/stored.hpp"

#include <algorithm>
#include <wherry/memory/detail/array_storage.hpp>

namespace wherry::detail::sparse {
namespace {

Argument new_array(const char* label, Scalar scalar, std::int64_t batch, std::int64_t length) {
  const std::int64_t extents[] = {batch, length};
  return {make_array(label, make_region(size_of(scalar), 2, extents, Order::right), Order::right)};
}

}  // namespace

void Stored::reset(Scalar scalar, std::int64_t new_batch, std::int64_t entries) {
  *this = {};
  members.resize(new_batch);
  values = new_array("wherry::sparse::values", scalar, new_batch, entries);
}

void Stored::make_room(Scalar scalar, std::int64_t slots) {
  if (factors && slots <= room()) return;
  // Other pivots, found later in the call, mostly need about as much.
  const std::int64_t extents[] = {batch(), slots == 0 ? 0 : slots + slots / 8 + 8};
  if (plans.empty()) {
    factors = new_array("wherry::sparse::factors", scalar, extents[0], extents[1]);
  } else {
    resize_arrays(&factors.source, 1, extents);
  }
}

void Stored::forget(std::int64_t member) {
  members[member] = {};
  for (auto& kept : klu_factors) {
    if (!kept.empty()) kept.erase(member);
  }
}

void Stored::keep(const std::shared_ptr<Plan>& plan) {
  if (std::find(plans.begin(), plans.end(), plan) == plans.end()) plans.push_back(plan);
}

void Stored::drop_unused_plans() {
  const auto is_unused = [&](const std::shared_ptr<Plan>& plan) {
    return std::none_of(members.begin(), members.end(),
                        [&](const Member& member) { return member.plan == plan.get(); });
  };
  plans.erase(std::remove_if(plans.begin(), plans.end(), is_unused), plans.end());
}

}  // namespace wherry::detail::sparse
