#include <algorithm>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/array_storage.hpp>
#include <wherry/sparse/detail/engine.hpp>

#include "sparse/batch.hpp"
#include "sparse/cascade.hpp"
#include "sparse/launches.hpp"
#include "sparse/shapes.hpp"

namespace wherry::detail::sparse {
namespace {

using Chunk = Batch::Chunk;

/// The systems of a call, and which of them are to be solved.
struct Selection {
  std::int64_t members;
  std::vector<char> mask;  // empty if all are active

  bool is_active(std::int64_t k) const { return mask.empty() || mask[k] != 0; }

  /// A result keeps the rows of inactive members.
  Access result_access() const { return mask.empty() ? Access::overwrite : Access::inout; }

  /// Every active member starts as solved.
  void prepare(Outcome& outcome) const {
    if (!outcome.statuses.empty()) return;
    outcome.statuses.resize(members);
    outcome.errors.resize(members);
    for (std::size_t k = 0; k < mask.size(); ++k) {
      if (mask[k] == 0) outcome.statuses[k] = Status::inactive;
    }
  }

  Members in(const Chunk& chunk) const {
    if (mask.empty()) return Members::first(chunk.count);
    Members active;
    for (int k = 0; k < chunk.count; ++k) {
      if (is_active(chunk.first + k)) active.add(k);
    }
    return active;
  }
};

Selection select(const Shapes& shapes, const Request& request, const Named& batch) {
  Selection selection{batch.members(), shapes.read_mask(request.active, batch)};
  if (std::find(selection.mask.begin(), selection.mask.end(), 0) == selection.mask.end())
    selection.mask.clear();
  return selection;
}

/// Returns whether the solve is in place.
bool check_solve(const Shapes& shapes, const Named& values, const Named& b, const Named& x) {
  shapes.require_vectors(b);
  shapes.require_vectors(x);
  shapes.require_same_batch(values, x, true);
  shapes.require_same_batch(b, x, true);
  shapes.require_same_columns(b, x);
  shapes.require_distinct_elements(x);
  return shapes.is_in_place(x, b);
}

}  // namespace

struct Engine::State {
  State(std::shared_ptr<const Structure> structure, Scalar scalar, const Options& options)
      : problem(std::move(structure), scalar, options) {}

  /// Returns the outcome that `body` fills in.
  template <class Body>
  Outcome run(const Workunit& workunit, const Request& request, const Selection& selection,
              std::initializer_list<const Argument*> arguments, Task task, Op op,
              const Body& body) {
    Outcome outcome;
    const auto with_call = [&](const Call& call) {
      body(Context{call, problem, pivots, stored, outcome, task, op});
      pivots.end_call();
    };
    run_call(workunit, request.place, problem.method() == Method::klu, arguments,
             std::cref(with_call));
    selection.prepare(outcome);
    outcome.method = problem.method();
    return outcome;
  }

  /// Before there is a plan, a usual size for one.
  std::int64_t table_bytes() const {
    return pivots.count() > 0 ? pivots.most_table_bytes() : 256 * problem.structure->entries();
  }

  bool has_work(const Selection& selection) const {
    return selection.members > 0 && problem.structure->n > 0;
  }

  /// Runs a cascade on each chunk. `describe(chunk, job)` points the job at the chunk's data.
  template <class Describe>
  void run_cascades(const Context& context, Batch& batch, const Selection& selection,
                    const Describe& describe) const {
    if (!has_work(selection)) return;
    std::optional<Cascade> cascade;
    const auto start = [&](const Chunk& chunk) {
      Job job;
      job.scalar = problem.scalar;
      job.limits = problem.limits;
      describe(chunk, job);
      cascade.emplace(context, job, chunk.first, selection.in(chunk));
    };
    const auto settle = [&](const Chunk& /*chunk*/) {
      selection.prepare(context.outcome);  // while a device works
      cascade->settle();
    };
    batch.run(std::cref(start), std::cref(settle));
  }

  void solve(const Context& context, const Selection& selection, const Argument& values,
             const Named& b, const Named& x, bool is_in_place) const {
    Batch batch(context.call, problem.scalar, selection.members, table_bytes());
    const int in_values = batch.add(values, Access::in);
    const int in_b = batch.add(b.argument, Access::in, is_in_place);
    const int in_x = batch.add(x.argument, selection.result_access());
    const bool is_factored = context.task == Task::solve;
    const int in_factors =
        is_factored && stored.factors ? batch.add(stored.factors, Access::in) : -1;
    run_cascades(context, batch, selection, [&](const Chunk& chunk, Job& job) {
      job.values = chunk.rows[in_values];
      job.b = chunk.rows[in_b];
      job.x = chunk.rows[in_x];
      job.right_hand_sides = x.columns();
      job.is_factored = is_factored;
      if (in_factors >= 0) job.factors = chunk.rows[in_factors];
    });
  }

  void keep_values(const Context& context, const Selection& selection, const Argument& values);
  void factor(const Context& context, const Selection& selection, const Argument& values);
  Named require_factors(const Label& call) const;
  void require_factors_of(const Label& call, const Selection& selection) const;
  void take_gradient(const Call& call, const Selection& selection, const Named& x,
                     const Named& b_bar, const Argument& values_bar, Op op);

  Problem problem;
  Pivots pivots;
  Stored stored;
  SourceRef places;  // each entry's row, and then each one's column
};

/// Also finds the first pivots, which decide how much room the factors need.
void Engine::State::keep_values(const Context& context, const Selection& selection,
                                const Argument& values) {
  Batch batch(context.call, problem.scalar, selection.members, table_bytes());
  const int from = batch.add(values, Access::in);
  const int to = batch.add(stored.values, selection.result_access());
  const auto copy = [&](const Chunk& chunk) {
    const Members members = selection.in(chunk);
    if (members.empty()) return;
    const MemberList list(context.call, members);
    copy_rows(context.call, problem.scalar, {chunk.rows[to], list.data()},
              {chunk.rows[from], list.data()}, {members.count(), problem.structure->entries(), 1});
    if (pivots.count() == 0) find_pivots(context, chunk.rows[from], members);
  };
  batch.run(std::cref(copy), [](const Chunk& /*chunk*/) {});
}

void Engine::State::factor(const Context& context, const Selection& selection,
                           const Argument& values) {
  if (!stored.values || stored.batch() != selection.members)
    stored.reset(problem.scalar, selection.members, problem.structure->entries());
  if (!has_work(selection)) {
    return std::fill(stored.members.begin(), stored.members.end(), Stored::Member{nullptr, true});
  }
  // First, so that a failure cannot leave the old matrix's factors to be taken for the new one's.
  for (std::int64_t k = 0; k < selection.members; ++k) {
    if (selection.is_active(k)) stored.forget(k);
  }
  stored.drop_unused_plans();
  keep_values(context, selection, values);
  stored.make_room(problem.scalar, pivots.most_slots());

  Batch batch(context.call, problem.scalar, selection.members, table_bytes());
  const int in_values = batch.add(stored.values, Access::in);
  const int in_factors = batch.add(stored.factors, selection.result_access());
  run_cascades(context, batch, selection, [&](const Chunk& chunk, Job& job) {
    job.values = chunk.rows[in_values];
    job.factors = chunk.rows[in_factors];
  });
}

Named Engine::State::require_factors(const Label& call) const {
  if (stored.values) return {"the factored values", stored.values};
  throw Error(call.describe() + " has no factors. Call factor first: factor_solve keeps none.");
}

void Engine::State::require_factors_of(const Label& call, const Selection& selection) const {
  for (std::int64_t k = 0; k < selection.members; ++k) {
    if (!selection.is_active(k) || stored.members[stored.batch() == 1 ? 0 : k].is_factored)
      continue;
    throw Error(call.describe() + " has no factors for system " + std::to_string(k) +
                ", which factor left out or did not reach. Factor it, or mask it here too.");
  }
}

void Engine::State::take_gradient(const Call& call, const Selection& selection, const Named& x,
                                  const Named& b_bar, const Argument& values_bar, Op op) {
  const Structure& structure = *problem.structure;
  const std::int64_t entries = structure.entries();
  if (!has_work(selection) || entries == 0) return;
  if (places.get() == nullptr) {
    Indices both = structure.rows;
    both.insert(both.end(), structure.columns.begin(), structure.columns.end());
    const std::int64_t count = 2 * entries;
    const SourceRef own = borrow_pointer(both.data(), sizeof count, 1, &count, Order::right);
    places = make_array("wherry::sparse::pattern", own->shape(), Order::right, *own, {});
  }
  Lease lease(call.label(), call.side(), Hold::call);
  lease.add(*places, Access::in);
  lease.open(call.queue);
  const auto* const rows = reinterpret_cast<const std::int64_t*>(lease.region(0).data);

  Batch batch(call, problem.scalar, selection.members, places->shape().bytes());
  const int left = batch.add(b_bar.argument, Access::in);
  const int right = batch.add(x.argument, Access::in);
  const int result = batch.add(values_bar, selection.result_access());
  const auto take = [&](const Chunk& chunk) {
    const Members members = selection.in(chunk);
    const MemberList list(call, members);
    take_outer_products(call, {problem.scalar, chunk.rows[result], chunk.rows[left],
                               chunk.rows[right], op == Op::adjoint, rows, rows + entries,
                               list.data(), Extents{members.count(), entries, x.columns()}});
  };
  batch.run(std::cref(take), [](const Chunk& /*chunk*/) {});
  lease.finish(Written::nothing);
}

Engine::Engine(std::shared_ptr<const Structure> structure, Scalar scalar, const Options& options)
    : state_(std::make_unique<State>(std::move(structure), scalar, options)) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

Engine::State& Engine::state(const Label& call) const {
  require_host_code(call);
  if (state_ == nullptr)
    throw Error(call.describe() + " was called on a solver that was moved from.");
  return *state_;
}

Outcome Engine::factor(const Request& request, const Argument& values) {
  const Label label("wherry::sparse::factor", request.site.file, request.site.line);
  State& self = state(label);
  const Shapes shapes(label, *self.problem.structure);
  const Named given{"values", values};
  shapes.require_values(given);
  const Selection selection = select(shapes, request, given);
  return self.run({label, "sparse::Solver::factor"}, request, selection, {&values}, Task::factor,
                  Op::none,
                  [&](const Context& context) { self.factor(context, selection, values); });
}

Outcome Engine::solve(const Request& request, const Argument& b, const Argument& x, Op op) {
  const Label label("wherry::sparse::solve", request.site.file, request.site.line);
  State& self = state(label);
  const Shapes shapes(label, *self.problem.structure);
  const bool is_in_place = check_solve(shapes, self.require_factors(label), {"b", b}, {"x", x});
  const Selection selection = select(shapes, request, {"x", x});
  self.require_factors_of(label, selection);
  return self.run(
      {label, "sparse::Solver::solve"}, request, selection, {&b, &x}, Task::solve, op,
      [&](const Context& context) {
        self.solve(context, selection, self.stored.values, {"b", b}, {"x", x}, is_in_place);
      });
}

Outcome Engine::factor_solve(const Request& request, const Argument& values, const Argument& b,
                             const Argument& x) {
  const Label label("wherry::sparse::factor_solve", request.site.file, request.site.line);
  State& self = state(label);
  const Shapes shapes(label, *self.problem.structure);
  shapes.require_values({"values", values});
  const bool is_in_place = check_solve(shapes, {"values", values}, {"b", b}, {"x", x});
  shapes.require_apart({"x", x}, {"values", values});
  const Selection selection = select(shapes, request, {"x", x});
  return self.run({label, "sparse::Solver::factor_solve"}, request, selection, {&values, &b, &x},
                  Task::factor_solve, Op::none, [&](const Context& context) {
                    self.solve(context, selection, values, {"b", b}, {"x", x}, is_in_place);
                  });
}

Outcome Engine::gradient(const Request& request, const Argument& x, const Argument& x_bar,
                         const Argument& values_bar, const Argument& b_bar, Op op) {
  const Label label("wherry::sparse::gradient", request.site.file, request.site.line);
  State& self = state(label);
  if (op == Op::none) {
    throw Error(label.describe() + " takes Op::transpose or Op::adjoint, but was given Op::none.");
  }
  const Shapes shapes(label, *self.problem.structure);
  const Named solution{"x", x};
  const Named seed{"x_bar", x_bar};
  const Named of_values{"values_bar", values_bar};
  const Named of_b{"b_bar", b_bar};
  const bool is_in_place = check_solve(shapes, self.require_factors(label), seed, of_b);
  shapes.require_vectors(solution);
  shapes.require_values(of_values);
  shapes.require_same_batch(solution, of_b, false);
  shapes.require_same_batch(solution, of_values, false);
  shapes.require_same_columns(solution, of_b);
  shapes.require_distinct_elements(of_values);
  shapes.require_apart(of_b, solution);
  for (const Named* other : {&solution, &seed, &of_b}) shapes.require_apart(of_values, *other);
  const Selection selection = select(shapes, request, solution);
  self.require_factors_of(label, selection);
  return self.run({label, "sparse::Solver::gradient"}, request, selection,
                  {&x, &x_bar, &values_bar, &b_bar}, Task::solve, op, [&](const Context& context) {
                    self.solve(context, selection, self.stored.values, seed, of_b, is_in_place);
                    self.take_gradient(context.call, selection, solution, of_b, values_bar, op);
                  });
}

}  // namespace wherry::detail::sparse
