#include "sparse/reference.hpp"

#include <algorithm>
#include <cmath>

namespace {

/// A sum of two doubles.
struct Long {
  double high = 0;
  double low = 0;
};

Long exact_sum(double a, double b) {
  const double sum = a + b;
  const double part = sum - a;
  return {sum, (a - (sum - part)) + (b - part)};
}
Long operator+(Long a, Long b) {
  const Long highs = exact_sum(a.high, b.high);
  const Long lows = exact_sum(a.low, b.low);
  const Long most = exact_sum(highs.high, highs.low + lows.high);
  return exact_sum(most.high, most.low + lows.low);
}
Long operator-(Long a, Long b) { return a + Long{-b.high, -b.low}; }
Long operator*(Long a, Long b) {
  const volatile double product = a.high * b.high;
  return exact_sum(product, std::fma(a.high, b.high, -product) + a.high * b.low + a.low * b.high);
}

struct LongComplex {
  Long re;
  Long im;

  std::complex<double> rounded() const { return {re.high, im.high}; }
};

LongComplex widened(std::complex<double> a) { return {{a.real()}, {a.imag()}}; }
LongComplex operator-(const LongComplex& a, const LongComplex& b) {
  return {a.re - b.re, a.im - b.im};
}
LongComplex operator*(const LongComplex& a, const LongComplex& b) {
  if (a.im.high == 0 && b.im.high == 0) return {a.re * b.re, {}};
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
LongComplex inverse_of(const LongComplex& a) {
  const LongComplex guess = widened(1.0 / a.rounded());
  return guess - guess * (a * guess - widened(1));
}

}  // namespace

// Gaussian elimination with complete pivoting, on A, the identity and b side by side.
ReferenceSolution solve_precisely(int n, const std::vector<std::complex<double>>& a,
                                  const std::vector<std::complex<double>>& b) {
  const int columns = static_cast<int>(b.size()) / n;
  const int width = 2 * n + columns;
  std::vector<std::vector<LongComplex>> rows(n, std::vector<LongComplex>(width));
  double norm = 0;
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int j = 0; j < n; ++j) sum += std::abs((rows[i][j] = widened(a[i * n + j])).rounded());
    for (int c = 0; c < columns; ++c) rows[i][2 * n + c] = widened(b[i * columns + c]);
    rows[i][n + i] = widened(1);
    norm = std::max(norm, sum);
  }

  std::vector<int> unknowns(n);
  const auto clear = [&](int i, int k) {
    const LongComplex factor = rows[i][unknowns[k]];
    if (factor.rounded() == 0.0) return;
    for (int j = 0; j < width; ++j) rows[i][j] = rows[i][j] - factor * rows[k][j];
    rows[i][unknowns[k]] = {};
  };
  for (int k = 0; k < n; ++k) {
    int best = k;
    double most = 0;
    for (int at = k * n; at < n * n; ++at) {
      const double size = std::norm(rows[at / n][at % n].rounded());
      if (size <= most) continue;
      most = size;
      best = at / n;
      unknowns[k] = at % n;
    }
    if (most == 0) return {std::vector<std::complex<double>>(b.size(), NAN), HUGE_VAL};
    rows[k].swap(rows[best]);
    const LongComplex inverse = inverse_of(rows[k][unknowns[k]]);
    for (LongComplex& each : rows[k]) each = each * inverse;
    for (int i = k + 1; i < n; ++i) clear(i, k);
  }

  ReferenceSolution solution{std::vector<std::complex<double>>(b.size()), 0};
  for (int k = n - 1; k >= 0; --k) {
    for (int i = 0; i < k; ++i) clear(i, k);
    double sum = 0;
    for (int j = n; j < 2 * n; ++j) sum += std::abs(rows[k][j].rounded());
    solution.condition = std::max(solution.condition, norm * sum);
    for (int c = 0; c < columns; ++c)
      solution.x[unknowns[k] * columns + c] = rows[k][2 * n + c].rounded();
  }
  return solution;
}
