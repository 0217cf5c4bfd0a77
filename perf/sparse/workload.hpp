#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

namespace perf {

using Complex = std::complex<double>;

/// Systems with one pattern, in compressed columns, which is KLU's own form.
template <class T>
struct Workload {
  std::string name;
  int n = 0;
  std::int64_t batch = 0;
  int rhs = 1;
  std::vector<int> starts;
  std::vector<int> rows;
  std::vector<T> values;  // (batch, entries), row-major
  std::vector<T> b;       // (n, rhs), row-major, shared by the batch

  std::int64_t entries() const { return static_cast<std::int64_t>(rows.size()); }
  const T* values_of(std::int64_t k) const { return values.data() + k * entries(); }
};

/// A workload's first systems in compressed rows, which is the form of cuDSS and CuPy.
template <class T>
struct ByRows {
  explicit ByRows(const Workload<T>& work, std::int64_t systems);

  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<T> values;
};

Workload<Complex> mzi_chain(int stages, std::int64_t batch);

/// A public matrix from the folder that WHERRY_MATRICES names, or else a generated one of its
/// kind. Each system has each value times a factor of its own from 0.99 to 1.01.
Workload<double> perturbed(const std::string& matrix, std::int64_t batch);

/// A number in [0, 1) that depends on nothing else.
double scatter(std::uint64_t key);

}  // namespace perf
