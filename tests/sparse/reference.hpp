#pragma once

// Dense solves in about 32 digits, which share nothing with the library.

#include <complex>
#include <vector>

struct ReferenceSolution {
  std::vector<std::complex<double>> x;  // (n, columns)
  double condition;                     // in the ∞-norm, and Inf if a pivot is 0
};

/// `a` is (n, n) and `b` is (n, columns), both by rows.
ReferenceSolution solve_precisely(int n, const std::vector<std::complex<double>>& a,
                                  const std::vector<std::complex<double>>& b);
