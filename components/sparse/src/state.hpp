#pragma once

#include "call/products.hpp"
#include "call/selection.hpp"
#include "call/shapes.hpp"
#include "choice.hpp"
#include "direct/fallback_chain.hpp"
#include "iterative/iteration.hpp"

namespace wherry::detail::sparse {

/// What a solver keeps, and how it carries out a call whose arguments are good.
struct Engine::State {
  State(std::shared_ptr<const Structure> structure, Scalar scalar, const Options& options)
      : problem(std::move(structure), scalar, options) {}

  /// Returns the outcome that `body` fills in. A `solve` goes on by the method that `factor`
  /// began with.
  template <class Body>
  Outcome run(const Workunit& workunit, const Request& request, const Selection& selection,
              std::initializer_list<const Argument*> arguments, Task task, Op op, Workload work,
              const Body& body) {
    Outcome outcome;
    work.has_plan = pivots.count() > 0;
    work.keeps_factors = task != Task::factor_solve;
    work.earlier_matrices = matrices_so_far;
    if (task != Task::solve && is_automatic(request.place)) {
      // The fastest space needs the least of the pattern ordered to settle its method.
      work.space = configured_space();
      choose_method(problem, work);
    }
    const auto fits = [&](Space space, Load& load) {
      work.space = space;
      return describe_load(
          problem, work, task == Task::solve ? stored.method : likely_method(problem, work), load);
    };
    const KernelFacts::Fit fit(&fits);
    const KernelFacts facts{identity_of(problem, work, selection.members),
                            static_cast<double>(selection.members), Finish::on_return, &fit};
    const auto choose = [&](Space space) {
      work.space = space;
      problem.method = task == Task::solve ? stored.method : choose_method(problem, work);
      outcome.method = problem.method;
      return problem.method;
    };
    const auto with_call = [&](const Call& call) {
      body(Context{call, problem, pivots, stored, outcome, task, op});
      pivots.end_call();
    };
    run_call(
        workunit, request.place, arguments, facts, problem.options, std::cref(choose),
        [&] { return own_bytes(task, selection.members); }, std::cref(with_call));
    matrices_so_far += work.matrices;
    selection.prepare(outcome, problem.options);
    if (!iterates()) outcome.method = problem.method;
    if (task == Task::factor) stored.method = problem.method;
    return outcome;
  }

  bool iterates() const { return is_iterated(problem.method); }

  /// Before there is a plan, a usual size for one.
  std::int64_t table_bytes() const {
    if (iterates()) return 0;
    return pivots.count() > 0 ? pivots.most_table_bytes() : 256 * problem.structure->entries();
  }

  /// The tables or vectors, and what a `factor` keeps. Only pivots tell the size of the factors.
  std::optional<std::int64_t> own_bytes(Task task, std::int64_t members) const {
    if (!iterates() && pivots.count() == 0) return std::nullopt;
    const std::int64_t kept = problem.structure->entries() + (iterates() ? 0 : pivots.most_slots());
    return (iterates() ? Iteration::most_bytes(problem) : pivots.most_table_bytes()) +
           (task == Task::factor ? members * kept * size_of(problem.scalar) : 0);
  }

  template <class Describe>
  void settle_chunks(const Context& context, Batch& batch, const Selection& selection,
                     const Describe& describe);
  void solve(Context context, const Selection& selection, const Argument& values, const Named& b,
             const Named& x, bool is_in_place, bool may_start_from_x);
  void keep_values(const Context& context, const Selection& selection, const Argument& values);
  void factor(const Context& context, const Selection& selection, const Argument& values);
  Named require_factors(const Label& call) const;
  void require_factors_of(const Label& call, const Selection& selection) const;
  void take_gradient(const Call& call, const Selection& selection, const Named& x,
                     const Named& b_bar, const Argument& values_bar, Op op);

  Problem problem;
  Pivots pivots;
  Stored stored;
  Iteration iteration;
  Products products{problem.structure};
  std::int64_t matrices_so_far = 0;
};

}  // namespace wherry::detail::sparse
