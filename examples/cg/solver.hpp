#pragma once

// Conjugate gradients whose scalars are Arrays, so that an iteration never waits for the host.

#include <wherry/wherry.hpp>

#include "poisson.hpp"

namespace cg {

using wherry::Array;
using wherry::In;
using wherry::InOut;
using wherry::Overwrite;

/// q = A p, and the sum is p . q
struct Multiply {
  In<int*> starts;
  In<int*> columns;
  In<double*> values;
  In<double*> p;
  Overwrite<double*> q;
  KOKKOS_FUNCTION void operator()(std::int64_t row, double& sum) const {
    double product = 0;
    for (int k = starts(row); k < starts(row + 1); ++k) product += values(k) * p(columns(k));
    q(row) = product;
    sum += p(row) * product;
  }
};

/// Steps along p, and the sum is the new r . r
struct Descend {
  In<double> rr;
  In<double> pq;
  In<double*> p;
  In<double*> q;
  InOut<double*> x;
  InOut<double*> r;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const {
    const double alpha = rr() > 0 ? rr() / pq() : 0;
    const double residual = r(i) - alpha * q(i);
    x(i) += alpha * p(i);
    r(i) = residual;
    sum += residual * residual;
  }
};

struct Turn {
  In<double> rr;
  In<double> next_rr;
  In<double*> r;
  InOut<double*> p;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    p(i) = r(i) + (rr() > 0 ? next_rr() / rr() : 0) * p(i);
  }
};

/// Solves A x = 1.
class Solver {
 public:
  explicit Solver(const Poisson& a)
      : n_(a.n),
        starts_("starts", a.starts),
        columns_("columns", a.columns),
        values_("values", a.values) {
    restart();
  }

  void restart() const {
    wherry::deep_copy(x, 0);
    wherry::deep_copy(r_, 1);
    wherry::deep_copy(p_, 1);
    wherry::deep_copy(rr, n_);
  }

  /// Two at a time, since the second swaps the roles of the two sums back.
  void iterate_twice() const {
    iterate(rr, other_rr_);
    iterate(other_rr_, rr);
  }

 private:
  void iterate(const Array<double>& old_rr, const Array<double>& new_rr) const {
    wherry::parallel_reduce("multiply", n_, Multiply{starts_, columns_, values_, p_, q_}, pq_);
    wherry::parallel_reduce("descend", n_, Descend{old_rr, pq_, p_, q_, x, r_}, new_rr);
    wherry::parallel_for("turn", n_, Turn{old_rr, new_rr, r_, p_});
  }

  int n_;
  Array<int*> starts_;
  Array<int*> columns_;
  Array<double*> values_;
  Array<double*> r_{"r", n_};
  Array<double*> p_{"p", n_};
  Array<double*> q_{"q", n_};
  Array<double> pq_{"p . q"};
  Array<double> other_rr_{"the other r . r"};

 public:
  Array<double*> x{"x", n_};
  Array<double> rr{"r . r"};
};

}  // namespace cg
