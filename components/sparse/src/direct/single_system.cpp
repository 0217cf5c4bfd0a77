#include "direct/single_system.hpp"

#include "direct/matching.hpp"
#include "direct/refinement.hpp"
#include "kernels/accuracy.hpp"

namespace wherry::detail::sparse {
namespace {

bool is_finite(double a) { return std::isfinite(a); }
bool is_finite(const Complex<double>& a) { return std::isfinite(a.re) && std::isfinite(a.im); }

/// Works in double precision, and checks x as the caller's type will hold it.
template <class Real, bool is_complex>
class SingleSystem {
  using Given = Elements<Real, is_complex>;
  using Wide = typename Given::Wide;
  using Vector = std::vector<Wide>;

 public:
  SingleSystem(const Problem& problem, const LoneSystem& system)
      : problem_(problem),
        system_(system),
        matrix_(*problem.structure, is_transposed(), Given{system.values}) {}

  const LoneMatrix<Wide>& matrix() const { return matrix_; }

  bool has_finite_values() const {
    return std::all_of(matrix_.values.begin(), matrix_.values.end(),
                       [](const Wide& value) { return is_finite(value); });
  }

  LoneResult solve(const KluAnalysis& analysis, std::unique_ptr<LoneFactors>& factors) {
    if (!has_finite_values() || !has_finite_b()) return give_up(Status::non_finite);
    if (factors == nullptr) {
      result_.was_factored = true;
      if (const auto line = empty_line()) return give_up(Status::singular, line);
      factors =
          estimated(std::make_unique<LoneFactors>(matrix_, analysis, problem_.pivot_threshold()));
      if (const Condition& first = factors->condition(); !first.is_regular && !first.is_reliable)
        improve(factors);
    }
    if (factors->is_singular()) return give_up(Status::singular, fault_by(*factors));
    while (!solve_columns(*factors) && factors->condition().is_regular && improve(factors)) {
    }
    return result_;
  }

 private:
  bool is_transposed() const { return system_.op != Op::none; }

  std::unique_ptr<LoneFactors> estimated(std::unique_ptr<LoneFactors> factors) {
    factors->estimate_condition(matrix_, most_condition(problem_.scalar));
    result_.was_factored = true;
    return factors;
  }

  /// Growth can spoil the factors of a sound matrix, even with partial pivoting. It rarely spoils
  /// those of the transpose too.
  bool improve(std::unique_ptr<LoneFactors>& factors) {
    for (int resort = factors->resort() + 1; resort <= LoneFactors::last_resort; ++resort) {
      const bool flips = resort == LoneFactors::last_resort;
      auto other = estimated(std::make_unique<LoneFactors>(
          LoneMatrix<Wide>(*problem_.structure, is_transposed() != flips, Given{system_.values}),
          flips));
      if (other->condition().is_regular) {
        factors = std::move(other);
        return true;
      }
      if (other->condition().is_reliable) break;
    }
    return false;
  }

  /// The operator's columns are the rows of A if it is the transpose.
  Fault fault_by(const LoneFactors& factors) const {
    return {is_transposed(), factors.condition().column};
  }

  std::optional<Fault> empty_line() const {
    std::vector<char> is_used[2] = {std::vector<char>(matrix_.n), std::vector<char>(matrix_.n)};
    matrix_.for_each_entry([&](auto i, auto j, auto e) {
      if (matrix_.sizes[e] > 0) is_used[0][i] = is_used[1][j] = 1;
    });
    for (const int side : {0, 1}) {
      const auto empty = std::find(is_used[side].begin(), is_used[side].end(), 0);
      if (empty != is_used[side].end())
        return Fault{(side == 0) != is_transposed(), empty - is_used[side].begin()};
    }
    return std::nullopt;
  }

  bool has_finite_b() const {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      for (std::int64_t i = 0; i < matrix_.n; ++i) {
        if (!is_finite(Given{system_.b}.load(i, r))) return false;
      }
    }
    return true;
  }

  LoneResult give_up(Status status, std::optional<Fault> fault = {}) const {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      for (std::int64_t i = 0; i < matrix_.n; ++i)
        std::fill_n(Given{system_.x}.at(i, r), is_complex ? 2 : 1, NAN);
    }
    return {{status, NAN, NAN, fault}, false, result_.was_factored};
  }

  /// Returns the change that was left.
  double solve_column(const Refinement<Wide>& refinement, std::int64_t r) {
    const bool conjugates = system_.op == Op::adjoint;
    Vector b(matrix_.n);
    for (std::int64_t i = 0; i < matrix_.n; ++i)
      b[i] = conjugate_if(conjugates, Given{system_.b}.load(i, r));
    // The residuals of a tiny b would underflow.
    const double lift = std::max(1.0, normaliser(largest(moduli(b))) * 0x1p-500);
    for (Wide& each : b) each = scaled(each, lift);

    auto [x, forward_error, change, first_error] = refinement.solve(b);
    const double x_norm = largest(moduli(x));
    double rounding = 0;
    for (std::int64_t i = 0; i < matrix_.n; ++i) {
      const Wide stored = Given::rounded(scaled(x[i], 1 / lift));
      Given{system_.x}.store(i, r, conjugate_if(conjugates, stored));
      raise_to_ratio(rounding, modulus(x[i] + scaled(stored, -lift)), x_norm);
      x[i] = scaled(stored, lift);
    }
    Finding& found = result_.finding;
    found.backward_error =
        worse(found.backward_error, refinement.backward_error(b, x, matrix_.residual(b, x)));
    found.forward_error = worse(found.forward_error, forward_error + rounding + DBL_EPSILON / 2);
    result_.was_refined |= first_error > problem_.tolerance;
    return change;
  }

  /// Returns whether the system is solved.
  bool solve_columns(const LoneFactors& factors) {
    Finding& found = result_.finding = {};
    const Condition& condition = factors.condition();
    const Refinement<Wide> refinement(matrix_, factors);
    double change = 0;
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r)
      change = worse(change, solve_column(refinement, r));

    if (!condition.is_regular) {
      found.status = Status::ill_conditioned;
      found.fault = fault_by(factors);
      found.forward_error = worse(found.forward_error, condition.number * Precision<Real>::epsilon);
    } else if (std::isnan(found.backward_error) || found.backward_error > problem_.tolerance) {
      found.status = Status::inaccurate;
    } else if (std::isnan(change) || std::max(change, found.forward_error) > most_forward_error) {
      found.status = Status::ill_conditioned;
      found.fault = fault_by(factors);
    }
    return found.status == Status::solved;
  }

  const Problem& problem_;
  const LoneSystem& system_;
  LoneMatrix<Wide> matrix_;
  LoneResult result_;
};

template <class Use>
decltype(auto) with_system(const Problem& problem, const LoneSystem& system, const Use& use) {
  return with_type_of(problem.scalar, [&](auto type) {
    return use(
        SingleSystem<typename decltype(type)::real, decltype(type)::is_complex>(problem, system));
  });
}

template <class Wide>
void offer_order(Problem& problem, bool transposed, const LoneMatrix<Wide>& matrix) {
  const std::int64_t zeros = matrix.zeros_on_diagonal();
  // A saddle point stores at most half. More are no guide to the matrices that follow.
  if (zeros > 0 && (2 * zeros <= matrix.n || matrix.columns.diagonal_holes() > 0))
    problem.consider(transposed, Matching(matrix.columns, matrix.sizes).row_of_column);
}

}  // namespace

const KluAnalysis& analysis_for(Problem& problem, const LoneSystem& system) {
  const bool transposed = system.op != Op::none;
  if (problem.awaits_values(transposed)) {
    with_system(problem, system,
                [&](const auto& single) { offer_order(problem, transposed, single.matrix()); });
  }
  return problem.analysis(transposed);
}

std::unique_ptr<LoneFactors> factor_alone(Problem& problem, const LoneSystem& system) {
  return with_system(problem, system, [&](const auto& single) -> std::unique_ptr<LoneFactors> {
    if (!single.has_finite_values()) return nullptr;
    const bool transposed = system.op != Op::none;
    if (problem.awaits_values(transposed)) offer_order(problem, transposed, single.matrix());
    auto factors = std::make_unique<LoneFactors>(single.matrix(), problem.analysis(transposed),
                                                 problem.pivot_threshold());
    return factors->is_singular() ? nullptr : std::move(factors);
  });
}

LoneResult solve_alone(const Problem& problem, const KluAnalysis& analysis,
                       const LoneSystem& system, std::unique_ptr<LoneFactors>& factors) {
  return with_system(problem, system, [&](auto single) { return single.solve(analysis, factors); });
}

}  // namespace wherry::detail::sparse
