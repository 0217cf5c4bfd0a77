// Functors written for plain Kokkos run unmodified on data that lives anywhere.

#include <Kokkos_ScatterView.hpp>
#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

namespace existing {

using Image = Kokkos::View<const int**>;
using Counts = Kokkos::View<int*>;

/// Each team puts a subview, one row, into scratch memory, and adds it to the total atomically.
struct SumRows {
  using Team = Kokkos::TeamPolicy<>::member_type;
  using Scratch = Kokkos::View<int*, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                               Kokkos::MemoryUnmanaged>;
  Image image;
  Counts total;

  std::size_t team_shmem_size(int /*team_size*/) const {
    return Scratch::shmem_size(image.extent(1));
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const auto row = Kokkos::subview(image, team.league_rank(), Kokkos::ALL);
    const int width = row.extent_int(0);
    const Scratch cached(team.team_scratch(0), width);
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, width), [&](int j) { cached(j) = row(j); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, width),
                         [&](int j) { Kokkos::atomic_add(&total(0), cached(width - 1 - j)); });
  }
};

struct Histogram {
  Image image;
  Kokkos::Experimental::ScatterView<int*> bins;
  KOKKOS_FUNCTION void operator()(int i) const {
    auto own = bins.access();
    for (int j = 0; j < image.extent_int(1); ++j) own(image(i, j)) += 1;
  }
};

void analyse(const Kokkos::DefaultExecutionSpace& exec, const Image& image, Counts bins,
             const Counts& total) {
  const int rows = image.extent_int(0);
  Kokkos::parallel_for("sum rows", Kokkos::TeamPolicy<>(exec, rows, Kokkos::AUTO),
                       SumRows{image, total});
  const Kokkos::Experimental::ScatterView<int*> scattered(bins);
  Kokkos::parallel_for("histogram", Kokkos::RangePolicy<>(exec, 0, rows),
                       Histogram{image, scattered});
  Kokkos::Experimental::contribute(bins, scattered);
}

}  // namespace existing

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<int> pixels(std::size_t{100} * 40);  // row-major, on the host
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<int>(i % 4);
  const wherry::Array<int*> bins("bins", 4);
  std::vector<int> total{0};

  wherry::with_views("analyse", existing::analyse, wherry::in(pixels.data(), 100, 40),
                     wherry::inout(bins), wherry::inout(total));

  const auto counts = bins.host_read();
  std::printf("bins %d %d %d %d, total %d\n", counts(0), counts(1), counts(2), counts(3), total[0]);
  return counts(0) == 1000 && counts(3) == 1000 && total[0] == 6000 ? 0 : 1;
}
