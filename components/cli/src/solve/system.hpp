#pragma once

#include "solve/request.hpp"

namespace wherry::cli {

namespace mm = sparse::matrix_market;
using Complex = std::complex<double>;

/// A x = b, with the values of each copy of A one after the other.
template <class T>
struct System {
  mm::Coo<T> a;
  mm::Dense<T> b;
  std::int64_t batch = 1;

  std::int64_t size() const { return a.row_count; }
  std::int64_t entries() const { return static_cast<std::int64_t>(a.rows.size()); }
};

/// The files of a request, whose headers have been found to fit each other.
struct Inputs {
  explicit Inputs(const SolveRequest& request);

  bool is_complex() const;

  mm::Reader a;
  std::optional<mm::Reader> b;
};

/// Throws for NaN and Inf, with which nothing can be solved.
template <class T>
System<T> read_system(const SolveRequest& request, Inputs& inputs);

/// Makes a batch of A and of perturbed copies. Each is D A D, with its own diagonal D near 1: that
/// moves every value by up to 1%, but keeps symmetry, definiteness and rank.
template <class T>
void add_copies(System<T>& system, std::int64_t batch);

/// The largest row-wise backward error, or NaN. It owes nothing to the solver's own checks.
template <class T>
double backward_error(const System<T>& system, const std::vector<T>& x);

}  // namespace wherry::cli
