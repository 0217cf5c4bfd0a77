// Reductions, scans and teams on a space that is chosen at run time.

#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct RowSums {
  wherry::In<double**> matrix;
  wherry::Overwrite<double*> sums;

  template <class Member>  // the member type depends on the space
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int row = team.league_rank();
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, matrix.extent_int(1)),
        [&](int column, double& part) { part += matrix(row, column); }, sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { sums(row) = sum; });
  }
};

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<double> values{1, 2, 3, 4, 5, 6};
  std::vector<double> sums(2);
  wherry::parallel_for("row sums", wherry::Teams{2},
                       RowSums{wherry::in(values.data(), 2, 3), sums});

  const auto x = wherry::in(values);
  double total = 0;
  double largest = 0;
  wherry::parallel_reduce(
      "statistics", x.size(),
      KOKKOS_LAMBDA(std::int64_t i, double& sum, double& most) {
        sum += x(i);
        most = x(i) > most ? x(i) : most;
      },
      total, Kokkos::Max<double>(largest));

  std::vector<double> offsets(values.size());
  const auto before = wherry::overwrite(offsets);
  wherry::parallel_scan(
      "offsets", x.size(), KOKKOS_LAMBDA(std::int64_t i, double& sum, bool is_final) {
        if (is_final) before(i) = sum;
        sum += x(i);
      });

  std::printf("%g %g %g %g\n", sums[1], total, largest, offsets[5]);
  return sums[1] == 15 && total == 21 && largest == 6 && offsets[5] == 15 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
