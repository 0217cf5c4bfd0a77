#include "iterative/system.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <wherry/diagnostics/error.hpp>

#include "iterative/column.hpp"
#include "kernels/accuracy.hpp"

namespace wherry::detail::sparse {
namespace {

class IteratedSystem {
 public:
  IteratedSystem(const Call& call, Problem& problem, Loaded& matrix, const LoneSystem& system,
                 std::int64_t number)
      : call_(call),
        problem_(problem),
        options_(problem.options),
        matrix_(matrix),
        system_(system),
        vector_bytes_(problem.structure->n * (is_complex(problem.scalar) ? 16 : 8)),
        progress_{number, 0, Method::iterative, Preconditioner::none, 0, 0} {}

  Iterated solve(bool starts_from_x) {
    if (!matrix_.survey().is_finite) return give_up(Status::non_finite);
    std::vector<Range> ranges;
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      ranges.push_back(matrix_.algebra().survey_b(column_of(system_.b, r)));
      if (!ranges.back().is_finite) return give_up(Status::non_finite);
    }
    if (const std::int64_t row = matrix_.survey().empty_row; row >= 0)
      return give_up(Status::singular, Fault{system_.op == Op::none, row});
    if (system_.right_hand_sides == 0 && is_direct()) judge_matrix();
    for (std::int64_t r = 0; r < system_.right_hand_sides && !result_.goes_to_klu; ++r)
      solve_column(r, ranges[r], starts_from_x);
    return result_;
  }

 private:
  Rows column_of(Rows rows, std::int64_t r) const {
    rows.data += r * rows.column * size_of(problem_.scalar);
    return rows;
  }

  Iterated give_up(Status status, std::optional<Fault> fault = {}) {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r)
      matrix_.algebra().fill_x(NAN, column_of(system_.x, r));
    return {{status, NAN, NAN, fault}, {problem_.method}};
  }

  ScopedBuffer vectors(std::int64_t count) const {
    return call_.buffer("wherry::sparse::vectors", count * vector_bytes_);
  }

  bool is_direct() const { return problem_.method == Method::cudss; }
  bool has_factors() const { return matrix_.factors().is_factored(); }
  bool is_stopped() const { return is_cancelled_ || has_new_factors_ || result_.goes_to_klu; }

  /// Whether the caller lets `automatic` take that direct method.
  bool allows(Method method) const {
    auto question = progress_;
    question.method = method;
    return options_.method != Method::automatic || !options_.progress ||
           options_.progress(question);
  }

  bool tell() {
    allow_interruption();
    is_cancelled_ = options_.progress && !options_.progress(progress_);
    return !is_cancelled_;
  }

  /// Nothing need improve before the iterations have crossed a mesh, which is at worst a flat one.
  std::int64_t patience(bool is_last) const {
    const auto across = static_cast<std::int64_t>(std::sqrt(problem_.structure->n));
    if (is_last) return 500 + 10 * across;
    return std::min(100 + 2 * across, 20 + options_.max_iterations / 4);
  }

  void prepare(const Attempt& attempt) {
    matrix_.prepare(call_, attempt);
    progress_.method = attempt.method;
    progress_.preconditioner = attempt.preconditioner;
  }

  Column::End improve(Column& column, Method method, std::int64_t most_iterations,
                      std::int64_t patience, const Column::Listener& listener) {
    const auto restart =
        static_cast<int>(std::min<std::int64_t>(options_.restart, problem_.structure->n));
    const ScopedBuffer work = vectors(krylov_vectors(method, restart));
    const auto krylov =
        make_krylov(method, matrix_.algebra().operations(), {work.data(), vector_bytes_}, restart);
    return column.improve(*krylov, most_iterations, patience, listener);
  }

  /// With cuDSS's factors. GMRES makes up for pivots that were replaced, about one in each step.
  bool refines(Column& column) {
    prepare({Method::cudss, Preconditioner::none});
    const auto reaches = [&](Method method, int steps) {
      return improve(column, method, column.iterations() + steps, 1,
                     [](auto... /*progress*/) { return true; }) == Column::End::converged;
    };
    try {
      return reaches(Method::cudss, 3) || reaches(Method::gmres, 30);
    } catch (const OutOfMemory&) {  // the factors may have taken the room
      if (options_.method == Method::cudss) throw;
      return false;
    }
  }

  Column::End make_attempt(Column& column, const Attempt& attempt, bool is_last) {
    prepare(attempt);
    const std::int64_t most = is_probing_
                                  ? std::max(options_.max_iterations, Options{}.max_iterations)
                                  : options_.max_iterations;
    std::int64_t counted = column.iterations();
    const auto listen = [&](std::int64_t iterations, double error) {
      matrix_.budget.spend(iteration_cost(problem_, call_.queue.space, attempt) *
                           static_cast<double>(iterations - std::exchange(counted, iterations)));
      if (!is_probing_) {
        progress_.iterations = iterations;
        progress_.backward_error = error;
      }
      return tell() && (column.verdict().excess <= 1 || !switches_to_factors());
    };
    return improve(column, attempt.method, is_cancelled_ ? 0 : most, patience(is_last), listen);
  }

  bool may_take_cudss() const { return may_take_cudss_ && matrix_.factors().has_next(); }

  /// Returns whether cuDSS has made its next factors, for which the work is to start anew.
  bool factor_anew() {
    if (!may_take_cudss()) return false;
    may_take_cudss_ = has_factors() || allows(Method::cudss);
    return may_take_cudss_ && matrix_.factor(call_);
  }

  /// It may have been given up only for its speed.
  bool returns_to_iteration() {
    if (options_.method != Method::automatic) return false;
    matrix_.drop_factors();
    return true;
  }

  bool switches_to_factors() {
    if (takes_any_solution()) return false;  // factors would refuse the matrix
    if (may_take_cudss()) {
      return has_new_factors_ =
                 matrix_.budget.prefers_cudss(matrix_.factors().is_analysed()) && factor_anew();
    }
    const auto is_overdue = [&] { return matrix_.budget.prefers_klu(call_.queue.space); };
    if (!may_switch_to_klu_ || !is_overdue()) return false;
    may_switch_to_klu_ = factors_fit(problem_);  // which also makes the estimate exact
    if (!may_switch_to_klu_ || !is_overdue()) return false;
    may_switch_to_klu_ = false;
    return result_.goes_to_klu = allows(Method::klu);
  }

  bool converges(Column& column) {
    if (has_factors()) return refines(column);
    const std::vector<Attempt>& attempts = matrix_.attempts();
    for (std::size_t a = 0; a < attempts.size(); ++a) {
      const double setup = setup_cost(problem_, call_.queue.space, attempts[a]);
      if (setup > 0 && !matrix_.is_prepared(attempts[a])) {
        matrix_.budget.spend(setup);
        if (switches_to_factors()) break;
      }
      if (!matrix_.can_afford(call_, attempts[a])) break;
      const bool is_last = a + 1 == attempts.size() && options_.method != Method::automatic;
      const Column::End end = make_attempt(column, attempts[a], is_last);
      if (end == Column::End::stalled) continue;
      if (end == Column::End::converged) matrix_.drop_attempts(a);
      return end == Column::End::converged;
    }
    return false;
  }

  bool falls_back() {
    if (result_.goes_to_klu || options_.method == Method::direct) return true;
    if (is_cancelled_ || always_iterates(options_.method) || !factors_fit(problem_)) return false;
    is_cancelled_ = !allows(Method::klu);
    return !is_cancelled_;
  }

  /// A residual cannot show the errors that the matrix hardly acts on, but a random b excites them.
  /// The first probe starts from the last matrix's, which makes it cheap where values change
  /// little.
  void take_probe() {
    Algebra& algebra = matrix_.algebra();
    Loaded::Probes& probes = matrix_.probes;
    const bool is_by_factors = has_factors();
    algebra.measure_in_units(is_by_factors);
    const Rows b = matrix_.probe_b(call_);
    const ScopedBuffer work = vectors(Column::vectors);
    Column column(algebra, {work.data(), vector_bytes_}, b, algebra.survey_b(b),
                  {1, 0.01 / margin_for_residuals()});
    if (probes.count == 0 && !is_by_factors) column.start_from(algebra.probe_x());
    const auto progress = progress_;
    is_probing_ = true;
    const bool has_converged = converges(column);
    is_probing_ = false;
    algebra.measure_in_units(false);
    progress_ = progress;
    if (is_stopped()) return;
    const double amplification = has_converged ? column.amplification() : HUGE_VAL;
    if (amplification > probes.amplification)
      probes = {probes.count, amplification, column.verdict().largest_unknown};
    if (probes.count++ == 0 && amplification <= highest_condition() && !is_by_factors)
      column.finish(algebra.probe_x());
  }

  /// A residual may lie all along the worst direction, of which a probe has one part in √n, or by
  /// chance much less.
  double margin_for_residuals() const { return std::max(1000.0, std::sqrt(problem_.structure->n)); }

  /// Iteration has no residuals in higher precision, so rounding alone spoils x beyond this.
  double highest_condition() const {
    return std::min(most_condition(problem_.scalar), most_forward_error / DBL_EPSILON) / 8;
  }

  /// Near the limit, one probe could fall short by chance.
  double probed_condition() {
    const Loaded::Probes& probes = matrix_.probes;
    const auto is_borderline = [&] {
      return probes.amplification <= highest_condition() &&
             100 * probes.amplification > highest_condition();
    };
    while (!is_stopped() && (probes.count == 0 || (probes.count < 3 && is_borderline())))
      take_probe();
    return is_stopped() ? HUGE_VAL : probes.amplification;
  }

  bool takes_any_solution() const {
    return !is_direct() && (options_.accept_any_solution || matrix_.survey().is_floating);
  }

  /// From the cheapest evidence that there is.
  double error_of(const Column& column) {
    const Survey& survey = matrix_.survey();
    const double backward_error = std::max(column.verdict().backward_error, DBL_EPSILON);
    if (column.amplification() == 0 && !is_direct()) return 0;
    const Proof proof = column.prove();
    if (takes_any_solution()) {
      // Double has the digits to ask for far less than `most_forward_error`.
      const bool is_single = real_size(problem_.scalar) == 4;
      return worse(proof.summed_imbalance * (is_single ? 1 : 10),
                   proof.worst_imbalance * (is_single ? 1 : 1e5));
    }
    const double bound = std::min(proof.most_error, 2 * survey.most_condition * backward_error);
    if (bound <= highest_condition() * backward_error) return bound;

    const double probed = probed_condition();
    if (is_stopped()) return HUGE_VAL;
    const Column::Measures x = has_factors() ? column.measures_in_units() : column.measures();
    const double condition = std::max(probed, x.amplification);
    if (condition > highest_condition()) return HUGE_VAL;
    // Rounding errors are as random as a probe.
    const bool is_rounding = x.backward_error <= Column::least_backward_error;
    return condition * std::max(x.backward_error, DBL_EPSILON) *
           (is_rounding ? 1 : margin_for_residuals()) *
           (x.x_size > 0 ? x.x_size / column.verdict().x_size : 1);
  }

  /// Iterates beyond the tolerance where x needs that to have correct digits.
  Finding settle(Column& column) {
    const Loaded::Probes& probes = matrix_.probes;
    while (converges(column)) {
      if (column.iterations() > 0 && !has_factors()) matrix_.budget.note_convergence();
      const double error = error_of(column);
      if (error <= most_forward_error)
        return {Status::solved, 0, takes_any_solution() ? NAN : error};
      if (is_stopped() || (std::isinf(error) && std::isinf(probes.amplification))) break;
      if (!std::isfinite(error) ||
          column.verdict().backward_error <= Column::least_backward_error) {
        const std::int64_t unknown =
            probes.count > 0 ? probes.largest_unknown : column.verdict().largest_unknown;
        return {Status::ill_conditioned, 0, NAN, Fault{system_.op != Op::none, unknown}};
      }
      column.tighten(most_forward_error / error / 2);
    }
    return {Status::not_converged, 0, NAN};
  }

  /// For a `factor` by a direct method.
  void judge_matrix() {
    result_.effort.method = Method::cudss;
    while (factor_anew()) {
      if (probed_condition() <= highest_condition()) return;
    }
    result_.goes_to_klu = falls_back();
    if (!result_.goes_to_klu && has_factors()) {
      result_.finding = {Status::ill_conditioned, 0, 0,
                         Fault{false, matrix_.probes.largest_unknown}};
    }
  }

  void solve_column(std::int64_t r, const Range& range, bool starts_from_x) {
    const ScopedBuffer work = vectors(Column::vectors);
    const Rows x = column_of(system_.x, r);
    const double tolerance = problem_.tolerance / 2;  // the rest is for rounding x to its type
    progress_.right_hand_side = r;
    matrix_.budget.start_solve();
    if (!has_factors() && !takes_any_solution() &&
        (is_direct() || matrix_.budget.prefers_cudss(matrix_.factors().is_analysed())))
      factor_anew();

    std::optional<Column> column;
    Finding found;
    bool is_by_factors = false;
    do {
      column.emplace(matrix_.algebra(), Vectors{work.data(), vector_bytes_},
                     column_of(system_.b, r), range, Tolerances{tolerance, std::sqrt(tolerance)});
      is_by_factors = has_factors();
      if (starts_from_x && !is_by_factors) column->start_from(x);
      found = settle(*column);
      result_.was_refined = is_by_factors && (result_.was_refined || column->iterations() > 1);
      result_.effort = {
          progress_.method, progress_.preconditioner,
          std::max(result_.effort.iterations, is_by_factors ? 0 : column->iterations())};
    } while (std::exchange(has_new_factors_, false) ||
             (found.status != Status::solved && !is_stopped() &&
              (factor_anew() || (is_by_factors && returns_to_iteration()))));
    result_.goes_to_klu = found.status != Status::solved && falls_back();
    if (result_.goes_to_klu) return;

    const double error = column->finish(x).backward_error;
    if (found.status == Status::solved && error > problem_.tolerance)
      found.status = Status::inaccurate;
    Finding& all = result_.finding;
    all.backward_error = std::max(all.backward_error, error);
    const double rounding = real_size(problem_.scalar) == 4 ? FLT_EPSILON : DBL_EPSILON;
    all.forward_error = worse(all.forward_error, found.forward_error + rounding / 2);
    if (all.status == Status::solved || found.status == Status::not_converged)
      all.status = found.status;
    if (!all.fault) all.fault = found.fault;
  }

  const Call& call_;
  Problem& problem_;
  const Options& options_;
  Loaded& matrix_;
  const LoneSystem& system_;
  std::int64_t vector_bytes_;
  wherry::sparse::Progress progress_;
  bool is_cancelled_ = false;
  bool is_probing_ = false;
  bool has_new_factors_ = false;
  bool may_take_cudss_ = may_use_cudss(problem_, call_.queue.space);
  bool may_switch_to_klu_ = options_.method == Method::automatic;
  Iterated result_;
};

}  // namespace

Iterated iterate(const Call& call, Problem& problem, Loaded& matrix, const LoneSystem& system,
                 std::int64_t number, bool starts_from_x) {
  return IteratedSystem(call, problem, matrix, system, number).solve(starts_from_x);
}

}  // namespace wherry::detail::sparse
