#include "direct/klu.hpp"

#include <klu.h>

#include <algorithm>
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

/// With the given rows on the diagonal, where KLU's own matching leaves them.
Compressed permuted(const Compressed& columns, const Indices& row_of_column) {
  Indices place(row_of_column.size());
  for (std::size_t j = 0; j < place.size(); ++j)
    place[row_of_column[j]] = static_cast<std::int64_t>(j);
  Compressed result{columns.starts, columns.indices, {}};
  for (std::int64_t& row : result.indices) row = place[row];
  const auto rows = result.indices.begin();
  for (std::size_t j = 0; j < place.size(); ++j)
    std::sort(rows + columns.starts[j], rows + columns.starts[j + 1]);
  return result;
}

}  // namespace

KluAnalysis::KluAnalysis(const Compressed& columns, const Indices& row_of_column)
    : columns_(columns) {
  const std::int64_t n = columns.size();
  const bool is_matched = !row_of_column.empty() && !columns.indices.empty();
  const Compressed matched = is_matched ? permuted(columns, row_of_column) : Compressed{};
  const Compressed& pattern = is_matched ? matched : columns;
  Common common;
  // To fill a saddle point's diagonal would spoil its symmetry, and pivoting will see to the holes.
  if (!is_matched && columns.diagonal_holes() > 0 && columns.is_nearly_symmetric()) common.btf = 0;
  symbolic_ =
      klu_l_analyze(n, input(pattern.starts.data()), input(pattern.indices.data()), &common);
  common.check("order the matrix");
  auto* const rows = as_symbolic(symbolic_)->P;
  for (std::int64_t p = 0; p < n && is_matched; ++p) rows[p] = row_of_column[rows[p]];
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

KluFactors::KluFactors(const KluAnalysis& analysis, const double* values, bool is_complex,
                       double threshold)
    : symbolic_(analysis.symbolic_), is_complex_(is_complex) {
  const Compressed& columns = analysis.columns_;
  if (columns.indices.empty()) {
    singular_column_ = 0;
    return;
  }
  Common common;
  common.tol = threshold;
  common.scale = -1;
  numeric_ = (is_complex ? klu_zl_factor : klu_l_factor)(
      input(columns.starts.data()), input(columns.indices.data()), input(values),
      as_symbolic(symbolic_), &common);
  common.check("factor the matrix");
  if (common.status != KLU_OK) singular_column_ = common.singular_col;
}

KluFactors::~KluFactors() {
  Common common;
  klu_l_numeric* numeric = as_numeric(numeric_);
  (is_complex_ ? klu_zl_free_numeric : klu_l_free_numeric)(&numeric, &common);
}

void KluFactors::solve(double* b_then_x, bool transposed) const {
  Common common;
  klu_l_symbolic* const symbolic = as_symbolic(symbolic_);
  klu_l_numeric* const numeric = as_numeric(numeric_);
  if (!transposed) {
    (is_complex_ ? klu_zl_solve : klu_l_solve)(symbolic, numeric, symbolic->n, 1, b_then_x,
                                               &common);
  } else if (is_complex_) {
    klu_zl_tsolve(symbolic, numeric, symbolic->n, 1, b_then_x, 0, &common);
  } else {
    klu_l_tsolve(symbolic, numeric, symbolic->n, 1, b_then_x, &common);
  }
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
