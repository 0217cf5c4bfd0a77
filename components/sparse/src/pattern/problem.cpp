#include "pattern/problem.hpp"

#include <cmath>
#include <limits>
#include <sstream>
#include <utility>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>

#include "direct/plan.hpp"
#include "tolerance.hpp"

namespace wherry::detail::sparse {
namespace {

double tolerance_for(Scalar scalar, const Options& options) {
  const bool is_single = real_size(scalar) == 4;
  const double tolerance =
      options.tolerance.value_or(is_single ? default_float_tolerance : default_tolerance);
  if (std::isnan(tolerance) || tolerance <= 0 || tolerance >= 1) {
    std::ostringstream text;
    text << "a solver's tolerance must lie between 0 and 1, but is " << tolerance << '.';
    throw Error(text.str());
  }
  return tolerance;
}

void require_at_least(std::int64_t least, const char* option, std::int64_t value) {
  if (value >= least) return;
  throw Error(std::string("a solver's ") + option + " must be at least " + std::to_string(least) +
              ", but is " + std::to_string(value) + ".");
}

}  // namespace

Problem::Problem(std::shared_ptr<const Structure> pattern, Scalar type, const Options& given)
    : structure(std::move(pattern)),
      scalar(type),
      options(given),
      tolerance(tolerance_for(type, given)) {
  require_at_least(0, "max_iterations", options.max_iterations);
  require_at_least(1, "restart", options.restart);
  require_at_least(1, "factor_memory", options.factor_memory.value_or(1));
  if (always_iterates(options.method)) {
    if (can_iterate()) return;
    throw Error(std::string("a solver cannot use an iterative method, since ") +
                obstacle_to_iteration() + ".");
  }
  if (options.method == Method::cudss && !(config::has_cudss && can_iterate())) {
    throw Error(std::string("a solver cannot use Method::cudss, since ") +
                (config::has_cudss ? obstacle_to_iteration()
                                   : "Wherry was built without cuDSS. Build it for a GPU, "
                                     "with -DWHERRY_CUDSS=ON") +
                ".");
  }
  const bool may_skip_klu = options.method == Method::automatic ||
                            options.method == Method::cudss ||
                            (options.method == Method::direct && config::has_cudss);
  if (may_skip_klu && can_iterate() && structure->n >= Samples::least_pattern_size) {
    samples_.emplace(*structure);
    refine_estimate();
  } else if (structure->n > 0) {
    analyse_all();
  }
}

const char* Problem::obstacle_to_iteration() const {
  if (!config::has_kokkos_kernels) {
    return "Wherry was built without Kokkos Kernels. Add one that fits your Kokkos to "
           "CMAKE_PREFIX_PATH, and build it again";
  }
  const bool fits = std::max(structure->n, structure->entries()) < std::numeric_limits<int>::max();
  return fits ? nullptr : "Kokkos Kernels counts rows and entries in 32 bits";
}

void Problem::analyse_all() {
  estimate_ = estimate_of(analysis(false));
  samples_.reset();
  if (!Plan::may_fit(*structure, analysis(false))) give_up_batching();
}

bool Problem::refine_estimate() {
  if (!samples_) return false;
  if (samples_->grow()) {
    estimate_ = samples_->whole();
  } else {
    analyse_all();
  }
  return true;
}

void Problem::give_up_batching() {
  if (options.method == Method::batched) {
    throw Error("the factors of a matrix of size " + std::to_string(structure->n) + " with " +
                std::to_string(structure->entries()) +
                " entries are too large for Method::batched. Use Method::automatic.");
  }
  can_batch_ = false;
  if (method == Method::batched) method = Method::klu;
}

const KluAnalysis& Problem::analysis(bool transposed) {
  auto& analysis = analyses_[transposed ? 1 : 0];
  if (analysis == nullptr)
    analysis = std::make_unique<KluAnalysis>(structure->rows_of(!transposed));
  return *analysis;
}

bool Problem::awaits_values(bool transposed) {
  return !std::exchange(has_seen_values_[transposed ? 1 : 0], true);
}

void Problem::consider(bool transposed, const Indices& row_of_column) {
  auto matched = std::make_unique<KluAnalysis>(structure->rows_of(!transposed), row_of_column);
  // Pivots that have to leave the diagonal add work that no estimate shows.
  if (matched->estimated_flops() > 2 * analysis(transposed).estimated_flops()) return;
  analyses_[transposed ? 1 : 0] = std::move(matched);
  if (transposed) return;
  estimate_ = estimate_of(analysis(false));
  can_batch_ = can_batch_ || Plan::may_fit(*structure, analysis(false));
}

/// KLU's own threshold would spend most of a float's digits.
double Problem::pivot_threshold() const { return real_size(scalar) == 4 ? 0.1 : 0.001; }

}  // namespace wherry::detail::sparse
