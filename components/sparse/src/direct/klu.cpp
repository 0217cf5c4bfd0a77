#include "direct/klu.hpp"

#include <klu.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <wherry/diagnostics/error.hpp>

namespace wherry::detail::sparse {
namespace {

/// Each call has its own, so that threads share nothing that KLU writes.
struct Common : klu_l_common {
  Common() : klu_l_common{} { klu_l_defaults(this); }

  void check(const char* task) const {
    if (status == KLU_OUT_OF_MEMORY || status == KLU_TOO_LARGE) {
      throw OutOfMemory(std::string("there is too little host memory for KLU to ") + task + ".");
    }
    if (status < KLU_OK) {
      throw Error(std::string("KLU could not ") + task + ": status " + std::to_string(status) +
                  ".");
    }
  }
};

klu_l_symbolic* as_symbolic(void* pointer) { return static_cast<klu_l_symbolic*>(pointer); }
klu_l_numeric* as_numeric(void* pointer) { return static_cast<klu_l_numeric*>(pointer); }

/// KLU's inputs are not declared const.
template <class T>
T* input(const T* data) {
  return const_cast<T*>(data);
}

}  // namespace

KluAnalysis::KluAnalysis(std::int64_t n, const Compressed& columns) : columns_(columns) {
  Common common;
  symbolic_ =
      klu_l_analyze(n, input(columns.starts.data()), input(columns.indices.data()), &common);
  common.check("order the matrix");
}

KluAnalysis::~KluAnalysis() {
  Common common;
  klu_l_symbolic* symbolic = as_symbolic(symbolic_);
  klu_l_free_symbolic(&symbolic, &common);
}

double KluAnalysis::estimated_flops() const { return as_symbolic(symbolic_)->est_flops; }

double KluAnalysis::estimated_fill() const {
  const klu_l_symbolic& symbolic = *as_symbolic(symbolic_);
  return symbolic.lnz + symbolic.unz + static_cast<double>(symbolic.nzoff);
}

std::unique_ptr<KluFactors> KluFactors::of(const KluAnalysis& analysis, const double* values,
                                           bool is_complex, double threshold) {
  if (analysis.columns_.indices.empty()) return nullptr;
  std::unique_ptr<KluFactors> factors(new KluFactors(analysis, is_complex));
  Common common;
  common.tol = threshold;
  factors->numeric_ = (is_complex ? klu_zl_factor : klu_l_factor)(
      input(analysis.columns_.starts.data()), input(analysis.columns_.indices.data()),
      input(values), as_symbolic(analysis.symbolic_), &common);
  common.check("factor the matrix");
  if (common.status != KLU_OK) return nullptr;
  factors->measure(analysis.columns_, values);
  return factors;
}

void KluFactors::measure(const Compressed& columns, const double* values) {
  klu_l_symbolic* const symbolic = as_symbolic(symbolic_);
  klu_l_numeric* const numeric = as_numeric(numeric_);
  Common common;
  (is_complex_ ? klu_zl_rgrowth : klu_l_rgrowth)(input(columns.starts.data()),
                                                 input(columns.indices.data()), input(values),
                                                 symbolic, numeric, &common);
  common.check("measure the factors");
  growth_ = 1 / common.rgrowth;

  const auto size_at = [this](const double* list, std::int64_t k) {
    return is_complex_ ? std::hypot(list[2 * k], list[2 * k + 1]) : std::abs(list[k]);
  };
  for (std::int64_t p = 0; p < symbolic->n; ++p) {
    const auto begin = columns.indices.begin() + columns.starts[symbolic->Q[p]];
    const auto end = columns.indices.begin() + columns.starts[symbolic->Q[p] + 1];
    const auto entry = std::lower_bound(begin, end, numeric->Pnum[p]);
    if (entry == end || *entry != numeric->Pnum[p]) continue;
    // The scale factors are in the order of the pivots.
    const double pivot = size_at(static_cast<const double*>(numeric->Udiag), p) * numeric->Rs[p];
    least_pivot_share_ =
        std::min(least_pivot_share_, pivot / size_at(values, entry - columns.indices.begin()));
  }
}

KluFactors::~KluFactors() {
  Common common;
  klu_l_numeric* numeric = as_numeric(numeric_);
  (is_complex_ ? klu_zl_free_numeric : klu_l_free_numeric)(&numeric, &common);
}

void KluFactors::solve(double* b_then_x) const {
  Common common;
  klu_l_symbolic* const symbolic = as_symbolic(symbolic_);
  (is_complex_ ? klu_zl_solve : klu_l_solve)(symbolic, as_numeric(numeric_), symbolic->n, 1,
                                             b_then_x, &common);
  common.check("solve");
}

Ordering KluFactors::ordering() const {
  const klu_l_symbolic& symbolic = *as_symbolic(symbolic_);
  const auto* const rows = as_numeric(numeric_)->Pnum;
  return {{rows, rows + symbolic.n},
          {symbolic.Q, symbolic.Q + symbolic.n},
          {symbolic.R, symbolic.R + symbolic.nblocks + 1}};
}

void KluFactors::extract(Triangle& lower, Triangle& upper) const {
  klu_l_numeric* const numeric = as_numeric(numeric_);
  lower = {Indices(numeric->n + 1), Indices(numeric->lnz)};
  upper = {Indices(numeric->n + 1), Indices(numeric->unz)};
  // KLU gives a pattern only with its values.
  std::vector<double> values(std::max(numeric->lnz, numeric->unz));
  double* const unused = values.data();
  Common common;
  if (is_complex_) {
    klu_zl_extract(numeric, as_symbolic(symbolic_), lower.starts.data(), lower.rows.data(), unused,
                   unused, upper.starts.data(), upper.rows.data(), unused, unused, nullptr, nullptr,
                   nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &common);
  } else {
    klu_l_extract(numeric, as_symbolic(symbolic_), lower.starts.data(), lower.rows.data(), unused,
                  upper.starts.data(), upper.rows.data(), unused, nullptr, nullptr, nullptr,
                  nullptr, nullptr, nullptr, nullptr, &common);
  }
  common.check("list the factors");
}

}  // namespace wherry::detail::sparse
