#include "answers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace perf {
namespace {

double modulus(double a) { return std::abs(a); }
double modulus(Complex a) { return std::sqrt(a.real() * a.real() + a.imag() * a.imag()); }

double norm(const std::vector<double>& v) {
  return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
}

}  // namespace

template <class T>
double backward_error(const Workload<T>& work, std::int64_t k, int r, const T* x,
                      std::int64_t stride, std::vector<T>& residual) {
  thread_local std::vector<double> own_norms;
  std::vector<double>& norms = own_norms;
  norms.assign(work.n, 0);
  residual.resize(work.n);
  for (int i = 0; i < work.n; ++i) residual[i] = work.b[i * work.rhs + r];
  const T* const values = work.values_of(k);
  double x_norm = 0;
  for (int j = 0; j < work.n; ++j) {
    const T unknown = x[j * stride];
    x_norm = std::max(x_norm, modulus(unknown));
    for (int e = work.starts[j]; e < work.starts[j + 1]; ++e) {
      residual[work.rows[e]] -= values[e] * unknown;
      norms[work.rows[e]] += modulus(values[e]);
    }
  }
  double worst = 0;
  for (int i = 0; i < work.n; ++i) {
    const double error =
        modulus(residual[i]) / (norms[i] * x_norm + modulus(work.b[i * work.rhs + r]));
    if (std::isnan(error)) return error;
    worst = std::max(worst, error);
  }
  return worst;
}

Accuracy accuracy_of(const Workload<double>& work, const std::vector<double>& x) {
  std::vector<double> residual;
  const double error = backward_error(work, 0, 0, x.data(), 1, residual);
  return {norm(residual) / norm(work.b), error};
}

template <class T>
bool are_solved(const Workload<T>& work, Solutions<T> x, std::int64_t count, double tolerance) {
  std::int64_t right = 0;
#pragma omp parallel for reduction(+ : right)
  for (std::int64_t k = 0; k < count; ++k) {
    std::vector<T> residual;
    for (int r = 0; r < work.rhs; ++r) {
      const T* const own = x.data + k * work.n * work.rhs + r * x.column;
      right += backward_error(work, k, r, own, x.row, residual) <= tolerance ? 1 : 0;
    }
  }
  return right == count * work.rhs;
}

template double backward_error(const Workload<double>&, std::int64_t, int, const double*,
                               std::int64_t, std::vector<double>&);
template bool are_solved(const Workload<double>&, Solutions<double>, std::int64_t, double);
template bool are_solved(const Workload<Complex>&, Solutions<Complex>, std::int64_t, double);

}  // namespace perf
