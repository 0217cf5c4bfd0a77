#pragma once

// All that the solver asks of SuiteSparse. KLU works in double precision.

#include <memory>
#include <optional>

#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// A(rows, columns) is block upper triangular.
struct Ordering {
  Indices rows;
  Indices columns;
  Indices block_starts;

  bool operator==(const Ordering& other) const {
    return rows == other.rows && columns == other.columns;
  }
};

/// The columns of a triangle of the diagonal blocks' factors, with the diagonal, in no order.
struct Triangle {
  Indices starts;
  Indices rows;
};

/// The block triangular form and fill-reducing order of a pattern, which must outlive it.
class KluAnalysis {
 public:
  /// Prefers the given row as the pivot of each column, if there are any.
  explicit KluAnalysis(const Compressed& columns, const Indices& row_of_column = {});
  ~KluAnalysis();
  KluAnalysis(const KluAnalysis&) = delete;
  KluAnalysis& operator=(const KluAnalysis&) = delete;

  /// Of a factorisation whose pivots stay on the diagonal.
  double estimated_flops() const;
  double estimated_fill() const;

 private:
  friend class KluFactors;
  const Compressed& columns_;
  void* symbolic_;
};

/// One matrix's factors. The analysis must outlive them, and one thread at a time may use them.
class KluFactors {
 public:
  /// `values` follow the analysed columns, a complex one as two, and their rows are scaled already.
  /// A diagonal pivot is kept while it is `threshold` times the largest candidate.
  KluFactors(const KluAnalysis& analysis, const double* values, bool is_complex, double threshold);
  ~KluFactors();
  KluFactors(const KluFactors&) = delete;
  KluFactors& operator=(const KluFactors&) = delete;

  /// One that has no pivot. There are then no factors to use.
  std::optional<std::int64_t> singular_column() const { return singular_column_; }

  void solve(double* b_then_x, bool transposed) const;

  Ordering ordering() const;
  void extract(Triangle& lower, Triangle& upper) const;

 private:
  void* symbolic_;
  void* numeric_ = nullptr;
  bool is_complex_;
  std::optional<std::int64_t> singular_column_;
};

}  // namespace wherry::detail::sparse
