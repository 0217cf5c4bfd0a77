// Checks each call's arguments, and hands it to the solver's state.

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "state.hpp"

namespace wherry::detail::sparse {
namespace {

/// For each matrix that `factor` is given.
constexpr std::int64_t solves_to_expect = 4;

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

const Argument& Engine::factored_values() const { return state_->stored.values; }

Outcome Engine::factor(const Request& request, const Argument& values) {
  const Label label("wherry::sparse::factor", request.site.file, request.site.line);
  State& self = state(label);
  const Shapes shapes(label, *self.problem.structure);
  const Named given{"values", values};
  shapes.require_values(given);
  const Selection selection = select(shapes, request, given);
  return self.run({label, "sparse::Solver::factor"}, request, selection, {&values}, Task::factor,
                  Op::none, {given.members(), solves_to_expect * given.members()},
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
      {label, "sparse::Solver::solve"}, request, selection,
      {&b, &x, &self.stored.values, &self.stored.factors}, Task::solve, op,
      {0, selection.members * Named{"x", x}.columns()}, [&](const Context& context) {
        self.solve(context, selection, self.stored.values, {"b", b}, {"x", x}, is_in_place, true);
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
  const Workload work{selection.members, selection.members * Named{"x", x}.columns()};
  return self.run({label, "sparse::Solver::factor_solve"}, request, selection, {&values, &b, &x},
                  Task::factor_solve, Op::none, work, [&](const Context& context) {
                    self.solve(context, selection, values, {"b", b}, {"x", x}, is_in_place, true);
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
  return self.run(
      {label, "sparse::Solver::gradient"}, request, selection,
      {&x, &x_bar, &values_bar, &b_bar, &self.stored.values, &self.stored.factors}, Task::solve, op,
      {0, selection.members * solution.columns()}, [&](const Context& context) {
        self.solve(context, selection, self.stored.values, seed, of_b, is_in_place, false);
        self.take_gradient(context.call, selection, solution, of_b, values_bar, op);
      });
}

}  // namespace wherry::detail::sparse
