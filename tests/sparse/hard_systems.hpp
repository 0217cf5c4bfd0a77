#pragma once

// Random small systems that are hard to judge, with their unknowns in natural units.

#include <complex>
#include <random>
#include <vector>

struct HardSystem {
  const char* family = "";
  int n = 0;
  int columns = 1;
  std::vector<std::complex<double>> a;  // (n, n), by rows
  std::vector<std::complex<double>> b;  // (n, columns)
  bool has_no_solution = false;         // but for rounding
};

/// The condition numbers reach from 1 to about 10^`decades`.
HardSystem make_hard_system(std::mt19937_64& random, bool is_complex, double decades);
