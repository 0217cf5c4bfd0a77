#include "sparse/problem.hpp"

#include <cmath>
#include <limits>
#include <sstream>
#include <wherry/diagnostics/error.hpp>

#include "sparse/plan/plan.hpp"

namespace wherry::detail::sparse {
namespace {

Limits limits_for(Scalar scalar, const Options& options) {
  const bool is_single = real_size(scalar) == 4;
  const double tolerance = options.tolerance.value_or(is_single ? 1e-5 : 1e-12);
  if (std::isnan(tolerance) || tolerance <= 0 || tolerance >= 1) {
    std::ostringstream text;
    text << "a solver's tolerance must lie between 0 and 1, but is " << tolerance << '.';
    throw Error(text.str());
  }
  const double epsilon =
      is_single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  // The kernels know the norms of complex rows to within √2.
  const double multiplier = 1 / std::sqrt(epsilon * (is_complex(scalar) ? 2 : 1));
  const double least =
      is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  return {tolerance, multiplier, 1 / (100 * epsilon), 16 * epsilon, least};
}

}  // namespace

Problem::Problem(std::shared_ptr<const Structure> pattern, Scalar type, const Options& options)
    : structure(std::move(pattern)),
      scalar(type),
      limits(limits_for(type, options)),
      uses_klu_(options.method == Method::klu),
      must_batch_(options.method == Method::batched) {
  if (structure->n == 0) return;
  if (!Plan::may_fit(*structure, analysis(false))) give_up_batching();
}

void Problem::give_up_batching() {
  if (must_batch_) {
    throw Error("the factors of a matrix of size " + std::to_string(structure->n) + " with " +
                std::to_string(structure->entries()) +
                " entries are too large for Method::batched. Use Method::automatic.");
  }
  uses_klu_ = true;
}

const KluAnalysis& Problem::analysis(bool transposed) {
  auto& analysis = analyses_[transposed ? 1 : 0];
  if (analysis == nullptr)
    analysis = std::make_unique<KluAnalysis>(structure->n, structure->rows_of(!transposed));
  return *analysis;
}

/// KLU's own threshold would spend most of a float's digits.
double Problem::pivot_threshold() const { return real_size(scalar) == 4 ? 0.1 : 0.001; }

}  // namespace wherry::detail::sparse
