#include <klu.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "contenders.hpp"

namespace perf {
namespace {

/// One pattern's analysis, and the solutions, each system's in column-major order.
template <class T>
class Klu {
 public:
  struct Free {
    void operator()(klu_numeric* numeric) const {
      klu_common common = defaults();
      (is_complex ? klu_z_free_numeric : klu_free_numeric)(&numeric, &common);
    }
    void operator()(klu_symbolic* symbolic) const {
      klu_common common = defaults();
      klu_free_symbolic(&symbolic, &common);
    }
  };
  using Numeric = std::unique_ptr<klu_numeric, Free>;

  Klu(const Workload<T>& work, std::int64_t systems)
      : work_(work), systems_(systems), b_(work.b.size()), x_(systems * work.b.size()) {
    klu_common common = defaults();
    symbolic_.reset(klu_analyze(work.n, starts(), rows(), &common));
    for (int i = 0; i < work.n; ++i) {
      for (int r = 0; r < work.rhs; ++r) b_[r * work.n + i] = work.b[i * work.rhs + r];
    }
  }

  Numeric factor(std::int64_t k) const {
    klu_common common = defaults();
    return Numeric((is_complex ? klu_z_factor : klu_factor)(starts(), rows(), values(k),
                                                            symbolic_.get(), &common));
  }

  bool refactor(std::int64_t k, const Numeric& numeric) const {
    klu_common common = defaults();
    return numeric != nullptr &&
           (is_complex ? klu_z_refactor : klu_refactor)(
               starts(), rows(), values(k), symbolic_.get(), numeric.get(), &common) != 0;
  }

  void solve_in_place(const Numeric& numeric, T* x) const {
    klu_common common = defaults();
    (is_complex ? klu_z_solve : klu_solve)(symbolic_.get(), numeric.get(), work_.n, work_.rhs,
                                           reinterpret_cast<double*>(x), &common);
  }

  T* solve(std::int64_t k, const Numeric& numeric) {
    T* const x = x_.data() + k * b_.size();
    std::copy(b_.begin(), b_.end(), x);
    solve_in_place(numeric, x);
    return x;
  }

  bool is_right(double limit) const {
    return are_solved(work_, {x_.data(), 1, work_.n}, systems_, limit);
  }

 private:
  static constexpr bool is_complex = std::is_same_v<T, Complex>;

  static klu_common defaults() {
    klu_common common;
    klu_defaults(&common);
    return common;
  }
  int* starts() const { return const_cast<int*>(work_.starts.data()); }
  int* rows() const { return const_cast<int*>(work_.rows.data()); }
  double* values(std::int64_t k) const {
    return reinterpret_cast<double*>(const_cast<T*>(work_.values_of(k)));
  }

  const Workload<T>& work_;
  std::int64_t systems_;
  std::unique_ptr<klu_symbolic, Free> symbolic_;
  std::vector<T> b_;
  std::vector<T> x_;
};

bool solves_with_refinement(const Workload<double>& work, Klu<double>& klu, std::int64_t k,
                            const Klu<double>::Numeric& numeric) {
  thread_local std::vector<double> residual;
  double* const x = klu.solve(k, numeric);
  for (int round = 0;; ++round) {
    const double error = backward_error(work, k, 0, x, 1, residual);
    if (error <= tolerance || std::isnan(error) || round == 3) return error <= tolerance;
    klu.solve_in_place(numeric, residual.data());
    std::transform(residual.begin(), residual.end(), x, x, std::plus<>());
  }
}

}  // namespace

template <class T>
Contender klu_factor_loop(const Workload<T>& work, std::int64_t systems) {
  const auto klu = std::make_shared<Klu<T>>(work, systems);
  return {"klu_factor", systems,
          [klu, systems] {
            for (std::int64_t k = 0; k < systems; ++k) klu->solve(k, klu->factor(k));
          },
          [klu] { return klu->is_right(peer_tolerance); }};
}

template <class T>
Contender klu_refactor_loop(const Workload<T>& work) {
  const auto klu = std::make_shared<Klu<T>>(work, work.batch);
  const auto run = [klu, batch = work.batch] {
#pragma omp parallel
    {
      // Each thread finds its pivots in the untimed first run.
      thread_local std::weak_ptr<Klu<T>> owner;
      thread_local typename Klu<T>::Numeric numeric;
      if (owner.lock() != klu) numeric = klu->factor(0);
      owner = klu;
#pragma omp for schedule(guided)
      for (std::int64_t k = 0; k < batch; ++k) {
        if (klu->refactor(k, numeric)) klu->solve(k, numeric);
      }
    }
  };
  return {"klu_refactor", work.batch, run, [klu] { return klu->is_right(peer_tolerance); }};
}

Contender klu_repivoting_loop(const Workload<double>& work, std::int64_t& repivoted) {
  const auto klu = std::make_shared<Klu<double>>(work, work.batch);
  const auto numerics = std::make_shared<std::vector<Klu<double>::Numeric>>(work.batch);
  const auto run = [klu, numerics, &work, &repivoted] {
    std::int64_t count = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : count)
    for (std::int64_t k = 0; k < work.batch; ++k) {
      Klu<double>::Numeric& numeric = (*numerics)[k];
      if (klu->refactor(k, numeric) && solves_with_refinement(work, *klu, k, numeric)) continue;
      numeric = klu->factor(k);
      ++count;
      if (numeric != nullptr) solves_with_refinement(work, *klu, k, numeric);
    }
    repivoted += count;
  };
  return {"klu", work.batch, run, [klu] { return klu->is_right(tolerance); }};
}

template Contender klu_factor_loop(const Workload<double>&, std::int64_t);
template Contender klu_factor_loop(const Workload<Complex>&, std::int64_t);
template Contender klu_refactor_loop(const Workload<double>&);
template Contender klu_refactor_loop(const Workload<Complex>&);

}  // namespace perf
