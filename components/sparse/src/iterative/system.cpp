#include "iterative/system.hpp"

#include <algorithm>
#include <cmath>

#include "choice.hpp"
#include "iterative/column.hpp"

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
    if (matrix_.survey().has_empty_row) return give_up(Status::singular);
    for (std::int64_t r = 0; r < system_.right_hand_sides && !result_.goes_to_klu; ++r)
      solve_column(r, ranges[r], starts_from_x);
    return result_;
  }

 private:
  Rows column_of(Rows rows, std::int64_t r) const {
    rows.data += r * rows.column * size_of(problem_.scalar);
    return rows;
  }

  Iterated give_up(Status status) {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r)
      matrix_.algebra().fill_x(NAN, column_of(system_.x, r));
    return {status, NAN};
  }

  ScopedBuffer vectors(std::int64_t count) const {
    return call_.buffer("wherry::sparse::vectors", count * vector_bytes_);
  }

  bool tell() {
    is_cancelled_ = options_.progress && !options_.progress(progress_);
    return !is_cancelled_;
  }

  /// Nothing need improve before the iterations have crossed a mesh, which is at worst a flat one.
  std::int64_t patience(bool is_last) const {
    const auto across = static_cast<std::int64_t>(std::sqrt(problem_.structure->n));
    if (is_last) return 500 + 10 * across;
    return std::min(100 + 2 * across, 20 + options_.max_iterations / 4);
  }

  Column::End make_attempt(Column& column, const Attempt& attempt, bool is_last) {
    matrix_.prepare(call_, attempt);
    progress_.method = attempt.method;
    progress_.preconditioner = attempt.preconditioner;
    const auto restart =
        static_cast<int>(std::min<std::int64_t>(options_.restart, problem_.structure->n));
    const ScopedBuffer work = vectors(krylov_vectors(attempt.method, restart));
    const auto method =
        make_krylov(attempt.method, matrix_.algebra(), {work.data(), vector_bytes_}, restart);
    return column.improve(*method, is_cancelled_ ? 0 : options_.max_iterations, patience(is_last),
                          [this](std::int64_t iterations, double error) {
                            progress_.iterations = iterations;
                            progress_.backward_error = error;
                            return tell();
                          });
  }

  bool converges(Column& column) {
    const std::vector<Attempt>& attempts = matrix_.attempts();
    for (std::size_t a = 0; a < attempts.size(); ++a) {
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
    if (is_cancelled_ || options_.method != Method::automatic || !factors_fit(problem_))
      return false;
    progress_.method = Method::klu;
    return tell();
  }

  void solve_column(std::int64_t r, const Range& range, bool starts_from_x) {
    const ScopedBuffer work = vectors(Column::vectors);
    const Rows x = column_of(system_.x, r);
    Column column(matrix_.algebra(), {work.data(), vector_bytes_}, column_of(system_.b, r), range,
                  problem_.limits.backward_error);
    if (starts_from_x) column.start_from(x);
    progress_.right_hand_side = r;
    const bool has_converged = converges(column);
    result_.effort = {progress_.method, progress_.preconditioner,
                      std::max(result_.effort.iterations, column.iterations())};
    result_.goes_to_klu = !has_converged && falls_back();
    if (result_.goes_to_klu) return;

    const double error = column.finish(x).backward_error;
    result_.error = std::max(result_.error, error);
    if (!has_converged) {
      result_.status = Status::not_converged;
    } else if (result_.status == Status::solved && error > problem_.limits.backward_error) {
      result_.status = Status::inaccurate;
    } else if (result_.status == Status::solved &&
               column.amplification() > problem_.limits.amplification) {
      result_.status = Status::ill_conditioned;
    }
  }

  const Call& call_;
  Problem& problem_;
  const Options& options_;
  Loaded& matrix_;
  const LoneSystem& system_;
  std::int64_t vector_bytes_;
  wherry::sparse::Progress progress_;
  bool is_cancelled_ = false;
  Iterated result_;
};

}  // namespace

Iterated iterate(const Call& call, Problem& problem, Loaded& matrix, const LoneSystem& system,
                 std::int64_t number, bool starts_from_x) {
  return IteratedSystem(call, problem, matrix, system, number).solve(starts_from_x);
}

}  // namespace wherry::detail::sparse
