#pragma once

#include "sparse/cascade.hpp"
#include "sparse/selection.hpp"
#include "sparse/shapes.hpp"

namespace wherry::detail::sparse {

/// What a solver keeps, and how it carries out a call whose arguments are good.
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

  void solve(const Context& context, const Selection& selection, const Argument& values,
             const Named& b, const Named& x, bool is_in_place) const;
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

}  // namespace wherry::detail::sparse
