#pragma once

// All that the solver asks of SuiteSparse. KLU works in double precision.

#include <memory>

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
  KluAnalysis(std::int64_t n, const Compressed& columns);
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
  /// Null if the matrix is singular. `values` follow the analysed columns, a complex one as two.
  /// A diagonal pivot is kept while it is `threshold` times the largest candidate.
  static std::unique_ptr<KluFactors> of(const KluAnalysis& analysis, const double* values,
                                        bool is_complex, double threshold);
  ~KluFactors();
  KluFactors(const KluFactors&) = delete;
  KluFactors& operator=(const KluFactors&) = delete;

  void solve(double* b_then_x) const;

  /// The most that an element of U exceeds its column of the row-scaled matrix by, as a factor.
  double growth() const { return growth_; }

  /// The least that is left of an entry in the pivot that it became, as a fraction.
  double least_pivot_share() const { return least_pivot_share_; }

  Ordering ordering() const;
  void extract(Triangle& lower, Triangle& upper) const;

 private:
  KluFactors(const KluAnalysis& analysis, bool is_complex)
      : symbolic_(analysis.symbolic_), is_complex_(is_complex) {}

  void measure(const Compressed& columns, const double* values);

  double growth_ = 1;
  double least_pivot_share_ = 1;
  void* symbolic_;
  void* numeric_ = nullptr;
  bool is_complex_;
};

}  // namespace wherry::detail::sparse
