#include "iterative/column.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {
namespace {

/// A large grid has a long plateau, in which the residual stands still but x grows, and the
/// backward error falls with it. So a gain in either counts, and a longer run may wait longer.
class StallDetector {
 public:
  explicit StallDetector(std::int64_t patience) : patience_(patience) {}

  bool has_stalled(std::int64_t iterations, double residual, double error) {
    const double now[] = {residual, error};
    for (int i = 0; i < 2; ++i) {
      if (now[i] >= 0.7 * marks_[i]) continue;
      marks_[i] = now[i];
      last_gain_ = iterations;
    }
    return iterations - last_gain_ > std::max(patience_, last_gain_);
  }

 private:
  std::int64_t patience_;
  std::int64_t last_gain_ = 0;
  double marks_[2] = {HUGE_VAL, HUGE_VAL};
};

}  // namespace

Column::Column(Algebra& algebra, Vectors work, const Rows& b, const Range& range,
               Tolerances tolerances)
    : algebra_(algebra),
      vectors_(algebra.operations()),
      given_b_(b),
      factor_(normaliser(range.most)),
      range_{range.is_finite, range.least * factor_, range.most * factor_,
             range.most_as_given * factor_},
      tolerances_(tolerances),
      b_(work[0]),
      x_(work[1]),
      best_(work[2]),
      residual_(work[3]) {
  vectors_.zero(x_);
}

void Column::read_b() { algebra_.read_b(given_b_, factor_, b_); }

void Column::check() { verdict_ = algebra_.check(b_, range_, x_, tolerances_, residual_); }

Column::Measures Column::measures_in_units() const {
  algebra_.measure_in_units(true);
  const double b_size = algebra_.survey_b(given_b_).most * factor_;
  const Verdict verdict = algebra_.check(b_, range_, x_, tolerances_, residual_);
  algebra_.measure_in_units(false);
  return {verdict.backward_error, b_size > 0 ? verdict.x_size / b_size : 0, verdict.x_size};
}

void Column::start_from(const Rows& x) {
  read_b();
  algebra_.read_x(x, factor_, x_);
  check();
  const bool is_sound = verdict_.x_size * std::numeric_limits<double>::epsilon() < range_.most;
  if (!is_sound) vectors_.zero(x_);
}

Column::End Column::improve(Krylov& method, std::int64_t most_iterations, std::int64_t patience,
                            const Listener& listener) {
  read_b();  // the rows may have been scaled anew
  check();
  if (verdict_.excess <= 1) return End::converged;
  double least_norm = verdict_.residual_norm;
  vectors_.copy(x_, best_);
  const std::int64_t before = iterations_;
  StallDetector detector(patience);
  detector.has_stalled(0, verdict_.residual_norm, verdict_.backward_error);

  End end = End::out_of_iterations;
  bool needs_restart = true;
  while (end == End::out_of_iterations && iterations_ < most_iterations) {
    if (needs_restart) method.restart(residual_);
    const Krylov::Stretch stretch =
        method.advance(x_, most_iterations - iterations_, 0.5 / verdict_.excess);
    iterations_ += stretch.iterations;
    check();
    const bool may_go_on = listener(iterations_, verdict_.backward_error);
    if (verdict_.excess <= 1) return End::converged;
    if (verdict_.residual_norm < least_norm) {
      least_norm = verdict_.residual_norm;
      vectors_.copy(x_, best_);
    }
    if (!may_go_on) {
      end = End::cancelled;
    } else if (stretch.stop == Stop::failed || !std::isfinite(verdict_.residual_norm) ||
               detector.has_stalled(iterations_ - before, verdict_.residual_norm,
                                    verdict_.backward_error)) {
      end = End::stalled;
    } else {
      needs_restart =
          stretch.stop == Stop::exhausted || method.own_residual() < verdict_.residual_norm / 10;
    }
  }
  // CG's residual may well rise while its error falls, so an x that was only cut short stays.
  if (verdict_.residual_norm > least_norm * (end == End::stalled ? 1 : 1000))
    vectors_.copy(best_, x_);
  return end;
}

void Column::tighten(double factor) {
  tolerances_.backward = std::max(verdict_.backward_error * factor, least_backward_error);
}

Verdict Column::finish(const Rows& x) {
  algebra_.write_x(x_, 1 / factor_, x);
  algebra_.read_x(x, factor_, x_);
  read_b();
  check();
  return verdict_;
}

}  // namespace wherry::detail::sparse
