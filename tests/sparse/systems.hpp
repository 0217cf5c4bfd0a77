#pragma once

#include <complex>
#include <random>
#include <wherry/sparse.hpp>

#include "support/spaces.hpp"

using wherry::sparse::Method;
using wherry::sparse::Op;
using wherry::sparse::Pattern;
using wherry::sparse::Report;
using wherry::sparse::Solver;
using wherry::sparse::Status;
using Complex = std::complex<double>;
using Reals = std::vector<double>;
using Ints = std::vector<int>;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Places {
  int n;
  Ints rows;
  Ints columns;

  void add(int row, int column) {
    rows.push_back(row);
    columns.push_back(column);
  }
  Index entries() const { return static_cast<Index>(rows.size()); }
  Pattern pattern() const { return Pattern::from_coo(n, rows, columns); }
};

/// Every entry, row by row.
Places full(int n);

/// A shuffled sparse network with duplicates, whose last `core` unknowns are all linked, and whose
/// first few only depend on others. So it has blocks, fill and a dense tail.
Places network(int n, int core);

/// Values, right-hand sides and room for solutions, in row-major order.
template <class T>
struct Systems {
  /// Random, with a heavy diagonal and rows of very different sizes.
  Systems(Places pattern, Index members, Index columns);

  auto values_in() const { return wherry::in(values.data(), batch, places.entries()); }
  auto b_in() const { return wherry::in(b.data(), batch, places.n, rhs); }
  auto x_out() { return wherry::inout(x.data(), batch, places.n, rhs); }
  T& value(Index k, Index entry) { return values[k * places.entries() + entry]; }

  /// By the definition, independently of the library.
  double backward_error(Index k, Op op) const;

  /// Whether the report says that all are solved, and they are.
  testing::AssertionResult are_solved(const Report& report, Op op = Op::none) const;

  /// The largest difference of x from `other`, over the largest element of its system.
  double distance(const std::vector<T>& other) const;

  static constexpr double tolerance = sizeof(std::abs(T{})) == 4 ? 1e-5 : 1e-12;

  Places places;
  Index batch;
  Index rhs;
  std::vector<T> values;
  std::vector<T> b;
  std::vector<T> x;
};

testing::AssertionResult near(const Reals& found, const Reals& wanted, double tolerance = 1e-14);

inline auto rows_in(const Reals& data, Index length) {
  return wherry::in(data.data(), static_cast<Index>(data.size()) / length, length);
}
inline auto rows_out(Reals& data, Index length) {
  return wherry::inout(data.data(), static_cast<Index>(data.size()) / length, length);
}
inline Reals row(const Reals& data, Index k, Index length) {
  return {data.begin() + k * length, data.begin() + (k + 1) * length};
}
