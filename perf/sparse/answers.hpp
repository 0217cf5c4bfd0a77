#pragma once

#include "workload.hpp"

namespace perf {

inline constexpr double tolerance = 1e-12;

/// The peers do not check their answers, so they may miss Wherry's tolerance by this much.
inline constexpr double peer_tolerance = 1e-9;

/// Solutions, with the strides of the row and of the right-hand side within a system.
template <class T>
struct Solutions {
  const T* data;
  std::int64_t row;
  std::int64_t column;
};

/// The row-wise backward error of one solution, or NaN. Leaves the residual in `residual`.
template <class T>
double backward_error(const Workload<T>& work, std::int64_t k, int r, const T* x,
                      std::int64_t stride, std::vector<T>& residual);

struct Accuracy {
  double residual;        // ‖b - Ax‖₂ / ‖b‖₂, by which CuPy stops
  double backward_error;  // by which Wherry stops
};

/// For a workload of one system and one right-hand side.
Accuracy accuracy_of(const Workload<double>& work, const std::vector<double>& x);

/// Whether the first `count` systems are all solved to within `tolerance`.
template <class T>
bool are_solved(const Workload<T>& work, Solutions<T> x, std::int64_t count, double tolerance);

}  // namespace perf
