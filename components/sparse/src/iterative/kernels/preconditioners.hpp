#pragma once

// Each analyses a pattern once, and then takes any number of matrices.

#include <vector>

#include "iterative/kernels/types.hpp"
#include "iterative/levels.hpp"

namespace wherry::detail::sparse {

template <class Exec, class Value>
class GaussSeidel {
  using Own = Types<Exec, Value>;
  using Matrix = typename Own::Matrix;
  using Values = typename Own::template View<Value*>;

 public:
  GaussSeidel(const Matrix& a, bool is_symmetric) {
    // The default on a GPU gives each row a block of one thread.
    handle_.create_gs_handle(KokkosSparse::GS_PERMUTED);
    versions::colour(handle_, a, is_symmetric);
  }

  void take(const Matrix& a, const Values& inverse_diagonal) {
    versions::take_values(handle_, a, inverse_diagonal);
    // Now and not in the first sweep, so that all allocation is in one place.
    handle_.get_point_gs_handle()->allocate_x_y_vectors(a.n, a.n, 1);
  }

  void apply(const Matrix& a, const Values& r, const Values& z) {
    versions::sweep(handle_, a, r, z);
  }

 private:
  typename Own::Handle handle_;
};

template <class Exec, class Value>
class Ilu {
  using Own = Types<Exec, Value>;
  using Matrix = typename Own::Matrix;
  using Values = typename Own::template View<Value*>;
  using Host = Kokkos::HostSpace;

 public:
  Ilu(const Matrix& a, const Levels& levels)
      : lower_(Own::matrix("ilu", a.n, levels.lower_entries)),
        upper_(Own::matrix("ilu", a.n, levels.upper_entries)),
        between_(Own::template list<Value>("ilu", a.n)) {
    factoring_.create_spiluk_handle(versions::ilu_algorithm, a.n, levels.lower_entries,
                                    levels.upper_entries);
    versions::kernels::spiluk_symbolic(&factoring_, 0, a.starts, a.columns, lower_.starts,
                                       lower_.columns, upper_.starts, upper_.columns);
    if constexpr (versions::can_split_ilu_levels) split_levels(affordable_level_width(a.n));

    constexpr auto by_rows = KokkosSparse::Experimental::SPTRSVAlgorithm::SEQLVLSCHD_RP;
    forward_.create_sptrsv_handle(by_rows, a.n, true);
    backward_.create_sptrsv_handle(by_rows, a.n, false);
    versions::kernels::sptrsv_symbolic(&forward_, lower_.starts, lower_.columns);
    versions::kernels::sptrsv_symbolic(&backward_, upper_.starts, upper_.columns);
  }

  void take(const Matrix& a) {
    versions::kernels::spiluk_numeric(&factoring_, 0, a.starts, a.columns, a.values, lower_.starts,
                                      lower_.columns, lower_.values, upper_.starts, upper_.columns,
                                      upper_.values);
  }

  void apply(const Values& r, const Values& z) {
    solve(forward_, lower_, r, between_);
    solve(backward_, upper_, between_, z);
  }

 private:
  static void solve(typename Own::Handle& handle, const Matrix& triangle, const Values& b,
                    const Values& x) {
    if constexpr (versions::solves_triangles_onto_result) Kokkos::deep_copy(Exec{}, x, Value(0));
    versions::kernels::sptrsv_solve(&handle, triangle.starts, triangle.columns, triangle.values, b,
                                    x);
  }

  void split_levels(int width) {
    auto& schedule = *factoring_.get_spiluk_handle();
    const auto starts = Kokkos::create_mirror_view_and_copy(Host{}, schedule.get_level_ptr());
    const std::vector<int> ends(starts.data() + 1, starts.data() + 1 + schedule.get_num_levels());
    int count = 0;
    for (const int end : ends) {
      for (; starts(count) < end; ++count)
        starts(count + 1) = starts(count) + std::min(width, end - starts(count));
    }
    Kokkos::deep_copy(schedule.get_level_ptr(), starts);
    schedule.set_num_levels(count);
    schedule.set_level_maxrows(std::min<std::size_t>(schedule.get_level_maxrows(), width));
  }

  Matrix lower_;
  Matrix upper_;
  Values between_;
  typename Own::Handle factoring_;
  typename Own::Handle forward_;
  typename Own::Handle backward_;
};

}  // namespace wherry::detail::sparse
