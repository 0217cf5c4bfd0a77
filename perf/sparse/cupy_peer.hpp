#pragma once

#include <sys/types.h>

#include "workload.hpp"

namespace perf {

/// cupy_peer.py in a process that lives between runs, so that it stays warm and can take turns.
class Cupy {
 public:
  Cupy(const Workload<double>& work, const ByRows<double>& rows);
  Cupy(const Cupy&) = delete;
  Cupy& operator=(const Cupy&) = delete;
  ~Cupy();

  /// False where Python or CuPy is missing.
  bool is_found() const { return is_found_; }

  /// The functions of `cupyx.scipy.sparse.linalg`, in the script's order.
  static constexpr const char* methods[] = {"gmres", "bicgstab", "cgs"};

  /// Aims at a relative residual, and returns the seconds taken. x is NaN if the script failed.
  double solve(int method, double residual, std::vector<double>& x) const;

 private:
  template <class List>
  bool send(const List& list) const;
  bool receive(void* data, std::size_t bytes) const;

  int channel_ = -1;
  pid_t script_ = -1;
  bool is_found_ = false;
};

}  // namespace perf
