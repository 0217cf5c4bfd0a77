#include "solve/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

#include "base/text.hpp"
#include "tolerance.hpp"

namespace wherry::cli {
namespace {

constexpr std::size_t most_warm_runs = 5;
constexpr double warm_budget_seconds = 1;
constexpr double too_long_to_repeat_seconds = 10;  // warming up is then a small part of a run

/// The solver's residuals are rounded in double, so ours may be a little larger.
bool confirms(double backward_error, const sparse::Options& options) {
  const double rounding = 16 * std::numeric_limits<double>::epsilon();
  return backward_error <= 2 * options.tolerance.value_or(detail::default_tolerance) + rounding;
}

std::string progress_text(const sparse::Progress& at, bool has_many) {
  std::string text;
  if (has_many) {
    text = "system " + std::to_string(at.system + 1) + ", column " +
           std::to_string(at.right_hand_side + 1) + ", ";
  }
  if (at.method == sparse::Method::klu) return text + "iteration is too slow, factoring with KLU";
  if (at.method == sparse::Method::cudss) return text + "factoring with cuDSS";
  char error[32];
  std::snprintf(error, sizeof error, "%.1e", at.backward_error);
  return text + sparse::method_name(at.method) + " iteration " + std::to_string(at.iterations) +
         ", error " + error;
}

/// Sets the result's status and error.
template <class T>
Attempt checked_attempt(Result& result, const sparse::Options& options, const System<T>& system,
                        std::vector<T>& x) {
  // An earlier answer must not pass for this one.
  x.assign(system.batch * system.b.values.size(), T{std::nan("")});
  const Attempt attempt = attempt_on(result.variant.space, options, system, x.data());
  const double error = backward_error(system, x);
  if (!result.ok() || !(error <= result.backward_error)) result.backward_error = error;
  const bool is_refuted = attempt.status == sparse::Status::solved && !confirms(error, options);
  result.status = sparse::status_name(is_refuted ? sparse::Status::inaccurate : attempt.status);
  return attempt;
}

template <class T>
void repeat_warm(Result& result, const sparse::Options& options, const System<T>& system,
                 std::vector<T>& x) {
  if (result.first.seconds() > too_long_to_repeat_seconds) return;
  std::vector<double> times;
  const Stopwatch spent;
  while (result.ok() && times.size() < most_warm_runs && spent.seconds() < warm_budget_seconds)
    times.push_back(checked_attempt(result, options, system, x).seconds());
  if (times.empty()) return;
  std::sort(times.begin(), times.end());
  result.warm_runs = static_cast<int>(times.size());
  result.warm_seconds = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace

std::string SolveVariant::name() const {
  return std::string(is_reference ? "KLU on " : "") + space_name(space);
}

std::vector<SolveVariant> variants_for(const SolveRequest& request) {
  const Space asked = request.space ? *request.space : default_space();
  detail::require_built_in(asked, "--space");
  std::vector<SolveVariant> all{{asked, request.options.method}};
  if (!request.compares) return all;

  const std::vector<Space> spaces = available_spaces();
  for (const Space space : spaces) {
    if (space != asked) all.push_back({space, request.options.method});
  }
  // KLU factors a system on one thread, so only a batch can use more.
  for (const Space space : spaces) {
    if (space == spaces.front() || (space == Space::openmp && request.batch > 1))
      all.push_back({space, sparse::Method::klu, true});
  }
  return all;
}

template <class T>
Result run_variant(const SolveVariant& variant, const SolveRequest& request,
                   const System<T>& system, std::vector<T>& x, ProgressLine& progress) {
  sparse::Options options = request.options;
  options.method = variant.method;
  if (progress.is_on()) {
    options.progress = [&](const sparse::Progress& at) {
      progress.set_detail(progress_text(at, system.batch * system.b.column_count > 1));
      return true;
    };
  }
  progress.begin((variant.is_reference ? "solving with " : "solving on ") + variant.name());

  Result result{variant};
  try {
    result.first = checked_attempt(result, options, system, x);
    if (request.compares) repeat_warm(result, options, system, x);
  } catch (const std::exception& error) {
    if (!request.compares) throw;
    result = {variant};
    result.error = "wherry: " + detail::cause_of(error);
  }
  return result;
}

template Result run_variant(const SolveVariant&, const SolveRequest&, const System<double>&,
                            std::vector<double>&, ProgressLine&);
template Result run_variant(const SolveVariant&, const SolveRequest&, const System<Complex>&,
                            std::vector<Complex>&, ProgressLine&);

}  // namespace wherry::cli
