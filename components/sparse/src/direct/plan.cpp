#include "direct/plan.hpp"

#include <algorithm>

#include "call/lists.hpp"
#include "direct/schedule.hpp"
#include "direct/slots.hpp"

namespace wherry::detail::sparse {
namespace {

// These keep the tables below about 1 GB, and every index within 32 bits.
constexpr std::int64_t most_products = std::int64_t{1} << 26;
constexpr std::int64_t most_slots = std::int64_t{1} << 24;

using Cell = Slots::Cell;

std::vector<int> narrowed(const Indices& indices) { return {indices.begin(), indices.end()}; }

/// Where the part of a line after its diagonal begins.
Slots::Line::const_iterator after(const Slots::Line& line, int p) {
  return std::partition_point(line.begin(), line.end(),
                              [p](const Cell& cell) { return cell.index <= p; });
}

std::int64_t indexed_products(const Slots& slots) {
  std::int64_t products = 0;
  for (int p = 0; p < slots.n(); ++p) {
    if (slots.is_in_tail(p)) continue;
    products += (slots.column(p).end() - after(slots.column(p), p)) *
                (slots.row(p).end() - after(slots.row(p), p));
  }
  return products;
}

/// Column by column, each element takes all its products at once. The tail's own are left out.
Schedule schedule_elimination(const Slots& slots) {
  Schedule schedule(slots.count(), true);
  std::vector<std::vector<Product>> products(slots.n());
  for (int j = 0; j < slots.n(); ++j) {
    for (const auto [i, slot] : slots.column(j)) {
      if (i < slots.block_of(j)) continue;
      const bool is_final = i >= j && !slots.is_in_tail(j);
      const int scale = !is_final ? Step::none : i == j ? Step::invert : slots.pivot(j);
      schedule.update(slot, products[i], scale);
      if (i >= j || slots.is_in_tail(i)) continue;
      const Slots::Line& lower = slots.column(i);
      for (auto cell = after(lower, i); cell != lower.end(); ++cell)
        products[cell->index].push_back({cell->slot, slot});
    }
  }
  return schedule;
}

Elimination plan_elimination(const Structure& structure, const Slots& slots, Tables& tables) {
  const Schedule schedule = schedule_elimination(slots);
  const int dense_slots = slots.tail().size * slots.tail().pitch;
  std::vector<Destination> destinations(structure.entries(), {Step::none, Step::none});
  int copies = 0;
  std::vector<bool> is_given(slots.count());
  structure.rows_of(false).for_each([&](auto row, auto column, auto k) {
    const int slot = slots.at(slots.position_of_row[row], slots.position_of_column[column]);
    const bool changes = slot < dense_slots || schedule.writes(slot);
    destinations[k] = {slot, changes ? slots.count() + copies++ : slot};
    is_given[slot] = true;
  });
  std::vector<int> fill;
  for (int slot = 0; slot < slots.count(); ++slot) {
    if (!is_given[slot]) fill.push_back(slot);
  }
  return {slots.n(),
          static_cast<int>(structure.entries()),
          slots.count(),
          copies,
          slots.tail(),
          tables.add(destinations),
          tables.add(narrowed(structure.next_duplicate)),
          tables.add(fill),
          schedule.finish(tables)};
}

/// Block by block: what other blocks contribute, then forward and back. The transpose takes the
/// blocks in the other order, and meets its pivots on the way forward.
void schedule_substitution(const Slots& slots, const Indices& block_starts, Sweep& sweep,
                           Tables& tables) {
  const bool transposed = sweep.is_transposed;
  Schedule before(slots.n(), false);
  Schedule after_tail(slots.n(), false);
  Schedule* schedule = &before;
  std::vector<Product> products;

  const auto update = [&](int p, bool is_forward, bool is_only_one) {
    for (const auto [q, slot] : transposed ? slots.column(p) : slots.row(p)) {
      if (q == p || (slots.is_in_tail(p) && slots.is_in_tail(q))) continue;
      const bool is_in_block = slots.block_of(q) == slots.block_of(p);
      if (is_forward != (!is_in_block || q < p)) continue;
      products.push_back({slot, q});
    }
    const bool meets_pivot = (is_only_one || is_forward == transposed) && !slots.is_in_tail(p);
    schedule->update(p, products, meets_pivot ? slots.pivot(p) : Step::none);
  };
  const std::size_t blocks = block_starts.size() - 1;
  for (std::size_t turn = 0; turn < blocks; ++turn) {
    const std::size_t block = transposed ? turn : blocks - 1 - turn;
    const auto begin = static_cast<int>(block_starts[block]);
    const auto end = static_cast<int>(block_starts[block + 1]);
    for (int p = begin; p < end; ++p) update(p, true, end - begin == 1);
    if (slots.is_in_tail(end - 1)) schedule = &after_tail;
    for (int p = end - 1; p >= begin && end - begin > 1; --p) update(p, false, false);
  }
  sweep.before_tail = before.finish(tables);
  sweep.after_tail = after_tail.finish(tables);
}

Sweep plan_sweep(const Structure& structure, const Slots& slots, bool transposed, Plan& plan) {
  Tables& tables = plan.tables;
  const Compressed& rows = structure.rows_of(transposed);
  const auto& equations = transposed ? slots.position_of_column : slots.position_of_row;
  const auto& unknowns = transposed ? slots.position_of_row : slots.position_of_column;
  std::vector<Term> terms;
  terms.reserve(rows.indices.size());
  rows.for_each([&](auto /*row*/, auto column, auto entry) {
    terms.push_back({static_cast<int>(entry), unknowns[column]});
  });

  Sweep sweep;
  sweep.is_transposed = transposed;
  sweep.row_starts = tables.add(narrowed(rows.starts));
  sweep.given_terms = tables.add(terms);
  for (Term& term : terms)
    term.source = plan.elimination.destinations.in(tables.data())[term.source].copy;
  sweep.copied_terms = tables.add(terms);
  sweep.position_of_equation = tables.add(equations);
  sweep.position_of_unknown = tables.add(unknowns);
  schedule_substitution(slots, plan.ordering.block_starts, sweep, tables);
  return sweep;
}

}  // namespace

bool Plan::may_fit(const Structure& structure, const KluAnalysis& analysis) {
  constexpr double most_flops = 32.0 * most_products;  // a dense tail may take most of them
  return std::max(structure.n, structure.entries()) <= most_slots &&
         analysis.estimated_flops() <= most_flops;
}

std::shared_ptr<Plan> Plan::of(const Structure& structure, const KluFactors& factors) {
  auto plan = std::make_shared<Plan>();
  plan->ordering = factors.ordering();
  const Slots slots(structure, plan->ordering, factors);
  if (slots.count() > most_slots || indexed_products(slots) > most_products) return nullptr;
  plan->elimination = plan_elimination(structure, slots, plan->tables);
  plan->plain = plan_sweep(structure, slots, false, *plan);
  plan->transposed = plan_sweep(structure, slots, true, *plan);
  return plan;
}

Source& Plan::tracked_tables(const Label& user) const {
  if (tracked_.get() == nullptr)
    tracked_ = array_of("wherry::sparse::plan", tables.data(), tables.bytes(), user);
  return *tracked_;
}

}  // namespace wherry::detail::sparse
