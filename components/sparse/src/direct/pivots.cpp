#include "direct/pivots.hpp"

#include <algorithm>

namespace wherry::detail::sparse {
namespace {

constexpr std::size_t most_plans = 8;
constexpr double plan_cost = 16;  // as factorisations by one thread
constexpr double plans_on_credit = 3;
constexpr double share_for_plans = 1.0 / 16;  // of the time that KLU takes when no plan helps

/// A try costs about a sixteenth of the factorisation that it may save.
bool pays(double tried, double suited) { return suited * 16 >= tried; }

}  // namespace

std::int64_t Pivots::most_slots() const {
  int most = 0;
  for (const Entry& entry : entries_) most = std::max(most, entry.plan->elimination.slots);
  return most;
}

std::int64_t Pivots::most_table_bytes() const {
  std::int64_t most = 0;
  for (const Entry& entry : entries_) most = std::max(most, entry.plan->tables.bytes());
  return most;
}

bool Pivots::has(const Ordering& ordering) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const Entry& entry) { return entry.plan->ordering == ordering; });
}

bool Pivots::may_add(int threads) const {
  return entries_.size() < most_plans && debt_ < plans_on_credit * plan_cost * threads;
}

void Pivots::add(std::shared_ptr<Plan> plan, int threads) {
  if (!entries_.empty()) debt_ += plan_cost * threads;
  if (plan != nullptr) entries_.push_back({std::move(plan)});
}

bool Pivots::note_try(const Plan& plan, std::int64_t tried, std::int64_t suited) {
  for (Entry& entry : entries_) {
    if (entry.plan.get() != &plan) continue;
    entry.tried += static_cast<double>(tried);
    entry.suited += static_cast<double>(suited);
    entry.suited_now += suited;
    if (&entry != &entries_.front()) debt_ = std::max(debt_ - static_cast<double>(suited), 0.0);
  }
  return pays(static_cast<double>(tried), static_cast<double>(suited));
}

void Pivots::note_factored_by_klu(std::int64_t count) {
  debt_ = std::max(debt_ - share_for_plans * static_cast<double>(count), 0.0);
}

void Pivots::end_call() {
  if (entries_.size() > 1) {
    std::stable_sort(entries_.begin(), entries_.end(),
                     [](const Entry& a, const Entry& b) { return a.suited_now > b.suited_now; });
    const auto is_idle = [](const Entry& entry) { return !pays(entry.tried, entry.suited); };
    entries_.erase(std::remove_if(entries_.begin() + 1, entries_.end(), is_idle), entries_.end());
  }
  for (Entry& entry : entries_) {
    entry.tried /= 2;
    entry.suited /= 2;
    entry.suited_now = 0;
  }
}

}  // namespace wherry::detail::sparse
