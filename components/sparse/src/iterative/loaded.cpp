#include "iterative/loaded.hpp"

#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>

namespace wherry::detail::sparse {
namespace {

/// The cheapest first. Gauss-Seidel about halves the iterations, but costs more than that on an
/// easy matrix. GMRES is the one method that cannot diverge.
std::vector<Attempt> attempts_for(const Options& options, const Survey& survey) {
  if (options.method == Method::direct || options.method == Method::cudss) return {};
  const bool picks_method =
      options.method == Method::automatic || options.method == Method::iterative;
  const Method quick = survey.may_be_definite ? Method::cg : Method::bicgstab;
  const Method first = picks_method ? quick : options.method;
  const Method later = picks_method ? Method::gmres : options.method;
  if (options.preconditioner == Preconditioner::automatic) {
    return {{first, Preconditioner::jacobi},
            {later, Preconditioner::gauss_seidel},
            {later, Preconditioner::ilu}};
  }
  if (first == later) return {{first, options.preconditioner}};
  return {{first, options.preconditioner}, {later, options.preconditioner}};
}

/// Kokkos Kernels allocates outside the pool, which may be sitting on the memory that it needs.
template <class Work>
void allocating(const Call& call, const char* what, const Work& work) {
  for (bool is_retry = false;; is_retry = true) {
    try {
      return work();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& error) {
      // Kokkos's exception for this has no public type.
      const std::string cause = error.what();
      std::string task = call.label().describe() + " could not set up " + what;
      if (cause.find("alloc") == std::string::npos) throw Error(task.append(": ") + cause);
      if (is_retry) throw OutOfMemory(task.append(" for lack of memory: ") + cause);
      pool(call.side()).free_idle_blocks();
    }
  }
}

}  // namespace

Loaded::Loaded([[maybe_unused]] const Call& call, const Problem& problem, bool transposed)
    : budget(problem),
      problem_(problem),
      options_(problem.options),
      factors_(problem, problem.structure->rows_of(transposed)) {
  [[maybe_unused]] const Form form{*problem.structure, problem.structure->rows_of(transposed),
                                   problem.scalar};
  if constexpr (config::has_kokkos_kernels) {
    const auto make = is_complex(form.scalar) ? make_complex_algebra : make_real_algebra;
    allocating(call, "its matrix", [&] { algebra_ = make(call, form); });
  }
}

void Loaded::load(const Rows& values, bool conjugates) {
  keeps_symmetry_.reset();
  prepared_.reset();
  probes = {};
  factors_.forget();
  survey_ = algebra_->load(values, conjugates);
  budget.start_matrix(survey_.is_like_a_wave || problem_.lacks_diagonal(survey_.zeros_on_diagonal));
  attempts_ = attempts_for(options_, survey_);
}

Rows Loaded::probe_b(const Call& call) {
  Rows b;
  allocating(call, "its probe", [&] { b = algebra_->probe_b(probes.count); });
  return b;
}

bool Loaded::factor(const Call& call) {
  try {
    factors_.make_next(call, *algebra_);
  } catch (const OutOfMemory&) {
    factors_.give_up();
    if (options_.method == Method::cudss) throw;
    return false;
  }
  prepared_.reset();
  probes = {};
  return true;
}

void Loaded::drop_factors() {
  factors_.give_up();
  probes = {};
}

void Loaded::drop_attempts(std::size_t count) {
  attempts_.erase(attempts_.begin(), attempts_.begin() + static_cast<std::ptrdiff_t>(count));
}

void Loaded::prepare(const Call& call, const Attempt& attempt) {
  const bool keeps_symmetry = attempt.method == Method::cg;
  if (keeps_symmetry_ != keeps_symmetry) {
    prepared_.reset();
    algebra_->scale(keeps_symmetry);
    keeps_symmetry_ = keeps_symmetry;
  }
  if (attempt.method != Method::cudss && !is_prepared(attempt)) {
    allocating(call, "its preconditioner", [&] { algebra_->prepare(attempt.preconditioner); });
    prepared_ = attempt.preconditioner;
  }
}

bool Loaded::can_afford(const Call& call, const Attempt& attempt) const {
  if (attempt.preconditioner != Preconditioner::ilu) return true;
  const std::string obstacle = algebra_->obstacle_to_ilu(call.room());
  if (obstacle.empty() || options_.preconditioner != Preconditioner::ilu) return obstacle.empty();
  throw Error(call.label().describe() + " cannot use Preconditioner::ilu for this matrix: " +
              obstacle + ". Use Preconditioner::gauss_seidel, or Method::automatic.");
}

}  // namespace wherry::detail::sparse
