#pragma once

// Link both wherry::mpi and wherry::sparse.

#include <wherry/mpi.hpp>
#include <wherry/mpi/detail/outcomes.hpp>
#include <wherry/sparse.hpp>

namespace wherry {
namespace detail::mpi {

class ShardedEngine {
  using Request = sparse::Request;

 public:
  ShardedEngine(MPI_Comm comm, const std::shared_ptr<const sparse::Structure>& structure,
                sparse::Scalar scalar, const sparse::Options& options)
      : comm_(comm), make_([=] { return sparse::Engine(structure, scalar, options); }) {
    wherry::mpi::together([&] { own_ = make_(); }, comm, {});
  }

  const wherry::mpi::Shard& shard() const { return shard_; }

  template <class... Arguments>
  sparse::Outcome factor(const Request& request, const Arguments&... arguments) {
    try {
      return call("factor", &sparse::Engine::factor, request, arguments...);
    } catch (...) {
      own_.reset();  // or some ranks would go on with the new factors, and some with the old
      throw;
    }
  }
  template <class... Arguments>
  sparse::Outcome solve(const Request& request, const Arguments&... arguments) {
    return call("solve", &sparse::Engine::solve, request, arguments...);
  }
  template <class... Arguments>
  sparse::Outcome factor_solve(const Request& request, const Arguments&... arguments) {
    return call("factor_solve", &sparse::Engine::factor_solve, request, arguments...);
  }
  template <class... Arguments>
  sparse::Outcome gradient(const Request& request, const Arguments&... arguments) {
    return call("gradient", &sparse::Engine::gradient, request, arguments...);
  }

 private:
  template <class Member, class... Arguments>
  sparse::Outcome call(const char* name, Member member, const Request& request,
                       const Arguments&... arguments) {
    const auto solve = [&] {
      if (!own_) own_ = make_();
      return (*own_.*member)(request, arguments...);
    };
    return solve_together(name, std::cref(solve), comm_, request.site, shard_);
  }

  MPI_Comm comm_;
  std::function<sparse::Engine()> make_;
  std::optional<sparse::Engine> own_;
  wherry::mpi::Shard shard_{0, 0};
};

}  // namespace detail::mpi

namespace mpi {

/// A wherry::sparse::Solver for a batch that is divided among MPI ranks.
///
/// Include `<wherry/mpi/sparse.hpp>`, and link both `wherry::mpi` and `wherry::sparse`.
///
/// Every rank makes every call, and passes only its own systems. A rank may have none. All ranks
/// get the same report, which covers all systems in rank order. If a call throws on one rank, it
/// throws RankError on the others, whose `x` may already be written. After a failed factor(),
/// solve() throws until a factor() succeeds.
/// @tparam T `float`, `double`, or a `std::complex` or `Kokkos::complex` of either.
/// @ingroup mpi
/// @par Example
/// @snippet mpi_solver_test.cpp Solver
template <class T>
class Solver : public sparse::Solver<T, detail::mpi::ShardedEngine> {
 public:
  /// Makes a solver on every rank of a communicator.
  /// @param pattern The positions of the entries.
  /// @param options The method, the tolerance and other settings.
  /// @param comm The communicator.
  /// @throws Error if an option is out of range, or the method is not in this build.
  /// @throws RankError if another rank has failed.
  explicit Solver(const sparse::Pattern& pattern, const sparse::Options& options = {},
                  MPI_Comm comm = MPI_COMM_WORLD)
      : sparse::Solver<T, detail::mpi::ShardedEngine>(comm, pattern, options) {}

  /// Returns the range of this rank's systems in the latest report.
  Shard shard() const { return this->engine().shard(); }
};

}  // namespace mpi
}  // namespace wherry
