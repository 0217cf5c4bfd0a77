#pragma once

#include <memory>
#include <wherry/sparse.hpp>

#include "contenders.hpp"

namespace perf {

inline wherry::Space host_space() {
  using wherry::Space;
  return wherry::detail::is_built_in(Space::openmp) ? Space::openmp : Space::serial;
}
inline wherry::Space fastest_space() {
  return wherry::detail::is_built_in(wherry::Space::cuda) ? wherry::Space::cuda : host_space();
}

template <class T>
wherry::sparse::Pattern pattern_of(const Workload<T>& work) {
  return wherry::sparse::Pattern::from_csc(work.n, work.starts, work.rows);
}

/// Wherry on one space, with row-major data that is there already, or else is borrowed from the
/// host for each run.
template <class T>
class Runner {
 public:
  Runner(const Workload<T>& work, wherry::Space space, bool borrows = false)
      : work_(work), space_(space), solver_(pattern_of(work)) {
    if (borrows) {
      borrowed_x_.resize(work.batch * work.b.size());
      x_ = wherry::inout(borrowed_x_.data(), work.batch, work.n, work.rhs);
    } else {
      x_ = wherry::Array<T***>("x", work.batch, work.n, work.rhs);
    }
    b_ = placed(wherry::in(work.b.data(), 1, work.n, work.rhs));
    take_values();
  }

  void take_values() {
    values_ = placed(wherry::in(work_.values.data(), work_.batch, work_.entries()));
  }

  template <class Where>
  const wherry::sparse::Report& run_on(const Where& where) {
    return report_.emplace(solver_.factor_solve(where, values_, b_, x_));
  }
  const wherry::sparse::Report& run() { return run_on(space_); }

  bool is_right() const {
    using wherry::sparse::Status;
    const auto x = wherry::get(x_);
    return report_->count(Status::solved) + report_->count(Status::ill_conditioned) ==
               work_.batch &&
           are_solved(work_, {reinterpret_cast<const T*>(x.data()), work_.rhs, 1}, work_.batch,
                      1.01 * tolerance);  // the two residuals round differently
  }
  bool is_ok() const { return report_->ok() && is_right(); }

 private:
  template <class In>
  In placed(const In& data) const {
    if (!borrowed_x_.empty()) return data;
    const wherry::Array<typename In::data_type> array("input", data);
    array.prefetch(space_);
    wherry::fence();
    return In(array);
  }

  const Workload<T>& work_;
  wherry::Space space_;
  wherry::sparse::Solver<T> solver_;
  std::vector<T> borrowed_x_;
  wherry::In<T**> values_;
  wherry::In<T***> b_;
  wherry::InOut<T***> x_;
  std::optional<wherry::sparse::Report> report_;
};

template <class T>
Contender wherry_on(const std::string& name, const Workload<T>& work, wherry::Space space,
                    bool borrows = false) {
  const auto runner = std::make_shared<Runner<T>>(work, space, borrows);
  return {name, work.batch, [runner] { static_cast<void>(runner->run()); },
          [runner] { return runner->is_ok(); }};
}

}  // namespace perf
