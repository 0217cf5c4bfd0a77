#pragma once

// Decides whether a small residual means correct digits, by solving for random errors.
//
// Each row has a scale w, the size of its terms. A probe solves A z = ±w, so that ωz is how far a
// componentwise backward error ω moves x. That must be small beside x, and |A||z|ω beside w, which
// holds in all units or in none. A probe can miss by chance, so they go on until that is unlikely.

#include "kernels/correction.hpp"

namespace wherry::detail::sparse {

template <class Team>
class Screen {
  using Element = typename Team::Element;
  using Real = typename Team::Real;
  using Value = typename Team::Value;
  static constexpr bool is_complex = !std::is_same_v<Real, Value>;
  static constexpr Element epsilon = Precision<Element>::epsilon;
  static constexpr Element limit = most_forward_error;
  static constexpr bool is_single = Precision<Element>::is_single;
  static constexpr Element relief = 0.01;
  static constexpr Element most_risk = 1e-6;
  static constexpr int most_probes = 10;
  static constexpr int most_failures = 3;
  static constexpr int probes_for_an_estimate = 3;

 public:
  /// Of its norm, the largest scale that a row may be given where b is 0.
  static constexpr Element most_share = epsilon * 1e7 < 1 ? epsilon * 1e7 : 1;

  /// Flags are 1 or 0, since each SIMD lane has its own.
  struct Result {
    Real has_passed;
    Real is_sensitive;  // so that better factors or refinement would not help
    Real forward_error;
  };

  WHERRY_SPARSE_INLINE Screen(const Job& job, const Team& team, const Matrix<Team>& matrix,
                              Value* room, std::int64_t first)
      : job_(job), team_(team), matrix_(matrix), z_(room), first_(first) {}

  /// The scales are set, for an x of norm 1. `noise` is ω, and `change` is 1 unless x was refined.
  /// The arguments are the same in all threads.
  WHERRY_SPARSE_INLINE Result run(Real is_open, Real noise, Real change) const {
    const Real yes = Real{} + 1;
    const Real no{};
    const int least_probes = job_.estimates_error ? probes_for_an_estimate : 0;
    // Once refinement has converged, the factors need only be good enough to have driven it. With
    // the precise residuals of floats, the same goes for the condition.
    const Real weight = change <= limit ? no + relief : yes;
    if constexpr (is_single) noise *= weight;
    Result result{no, no, change <= limit ? change + epsilon : no + epsilon};
    Real risk = yes;
    Real failures{};
    for (int probe = 0; probe < most_probes && (probe < least_probes || Team::any(is_open));
         ++probe) {
      solve(probe);
      const Effect effect = measure(probe, noise, weight);
      const Real error = team_.worst(has_x() ? worse(effect.on_rows, effect.on_x) : effect.on_rows);
      if (job_.estimates_error) {
        const Real counts = probe < least_probes ? yes : is_open;
        result.forward_error = larger(result.forward_error, team_.worst(effect.on_x) * counts);
      }
      // The chance of so small a result, were the error ten times the limit.
      const Real chance = error * (1 / (10 * limit));
      risk = error <= limit ? risk * (is_complex ? chance * chance : chance) : yes;
      result.has_passed = risk <= most_risk ? result.has_passed + is_open : result.has_passed;
      is_open = risk <= most_risk ? no : is_open;

      const Real has_failed = error <= limit ? no : is_open;
      const Real needs_scales = has_x() ? has_failed : is_open;
      if (Team::any(needs_scales)) {
        const Real growth = team_.worst(raise_scales(needs_scales));
        const Real is_sensitive =
            growth * (is_single ? epsilon * relief : epsilon) > limit / 2 ? yes : no;
        result.is_sensitive = has_failed > no ? is_sensitive : result.is_sensitive;
      }
      failures += has_failed;
      is_open = failures < most_failures ? is_open : no;
    }
    return result;
  }

 private:
  struct Effect {
    Real on_rows;
    Real on_x;
  };

  WHERRY_SPARSE_INLINE bool has_x() const { return job_.right_hand_sides > 0; }

  WHERRY_SPARSE_INLINE Value right_side(int i, int probe) const {
    return scaled(probe_weight<Element, is_complex>(i, probe), matrix_.scales()[i]);
  }

  WHERRY_SPARSE_INLINE void solve(int probe) const {
    const auto [rank, size] = team_.all();
    team_.barrier();
    for (int i = rank; i < job_.elimination.n; i += size)
      z_[job_.sweep.position_of_equation[i]] = right_side(i, probe);
    matrix_.substitute(team_.all(), Columns<Value, 1>{z_, 1});
    if constexpr (Team::may_refine) {
      // Pivots that x needed refinement for would fail the probe by its own residual.
      if (job_.refinements > 0)
        correct(
            job_, team_, matrix_, [&](int i) { return right_side(i, probe); }, z_);
    }
  }

  /// The probe's own residual counts too. It is large if the factors are not those of the matrix.
  WHERRY_SPARSE_INLINE Effect measure(int probe, Real noise, Real weight) const {
    const auto [rank, size] = team_.all();
    Effect effect{};
    Real fault{};
    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < job_.elimination.n; i += size) {
      team_.look_ahead();
      Value residual = right_side(i, probe);
      Real terms{};
      matrix_.along_row(i, [&](const Value& value, int position) {
        subtract(residual, value, z_[position]);
        terms += at_least(value) * at_least(z_[position]);
      });
      const Real change = terms * noise + at_most(residual) * weight;
      const Real scale = matrix_.scales()[i];
      fault += scale > Real{} ? taint(change) : unsuited<Real>();
      Team::raise_to_rough_ratio(effect.on_rows, change, scale);
      effect.on_x = larger(effect.on_x, at_most(z_[i]));
    }
    return {effect.on_rows + fault, effect.on_x * noise};
  }

  /// A row whose terms have cancelled, as at a dark port, has only noise for a scale. Where b is 0,
  /// it gets the size that the terms have without cancellation, as long as the errors that this
  /// allows are rounding beside the norm of x. A singular matrix fails at any scales.
  /// Returns how far the probe has grown.
  WHERRY_SPARSE_INLINE Real raise_scales(Real is_wanted) const {
    constexpr Element outlier = Element{0.1} / Precision<Element>::root_epsilon;
    const auto [rank, size] = team_.all();
    Real growth{};
    WHERRY_SPARSE_ROLLED
    for (int i = rank; i < job_.elimination.n; i += size) {
      Real norm{};
      Real terms{};
      matrix_.along_row(i, [&](const Value& value, int position) {
        norm += at_least(value);
        terms += at_least(value) * at_least(z_[position]);
      });
      Real& scale = matrix_.scales()[i];
      raise_to_ratio(growth, terms, scale);
      if (has_x()) {
        growth = larger(growth, at_most(z_[i]));
        terms = terms > scale * outlier ? smaller(terms, norm * most_share) : Real{};
      }
      WHERRY_SPARSE_ROLLED
      for (std::int64_t r = first_; r < smaller(first_ + team_.columns(), job_.right_hand_sides);
           ++r)
        terms = at_most(team_.open(job_.b, r).load(i)) > Real{} ? Real{} : terms;
      scale = is_wanted > Real{} ? larger(scale, terms) : scale;
    }
    return growth;
  }

  const Job& job_;
  const Team& team_;
  const Matrix<Team>& matrix_;
  Value* z_;
  std::int64_t first_;  // of the right-hand sides that the team has solved
};

}  // namespace wherry::detail::sparse
