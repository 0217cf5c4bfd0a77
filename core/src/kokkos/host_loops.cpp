#include <wherry/kokkos/detail/host_loops.hpp>

namespace wherry::detail {
namespace {

std::int64_t rounded_up(std::int64_t count, std::int64_t step) { return (count + step - 1) / step; }

}  // namespace

struct RunPiece {
  const HostPieces* pieces;
  void operator()(std::int64_t piece) const { pieces->run(piece, nullptr); }
};

std::int64_t HostPieces::divide(int threads) {
  const bool has_tiles = tile[0] > 0;
  units = 1;
  std::int64_t points_in_a_tile = 1;
  for (int n = 0; n < rank; ++n) {
    const int d = last_is_fastest ? rank - 1 - n : n;
    const std::int64_t extent = upper[d] - lower[d];
    // Long rows, and enough of them that finding a tile costs little.
    constexpr std::int64_t usual_points = 4096;
    const std::int64_t wanted = n == 0 ? 4 * usual_points : usual_points / points_in_a_tile;
    const std::int64_t shared_out = n == rank - 1 ? rounded_up(extent, threads) : extent;
    if (!has_tiles) tile[d] = std::clamp<std::int64_t>(wanted, 1, rank > 1 ? shared_out : 1);
    points_in_a_tile *= tile[d];
    units *= rounded_up(extent, tile[d]);
  }
  units_in_a_piece = is_dynamic && threads > 1 ? 1 : rounded_up(units, threads);
  return rounded_up(units, units_in_a_piece);
}

void HostPieces::run(std::int64_t piece, void* value) const {
  const std::int64_t first = piece * units_in_a_piece;
  const std::int64_t past_last = std::min(first + units_in_a_piece, units);
  if (rank == 1) {
    const std::int64_t end = past_last == units ? upper[0] : lower[0] + past_last * tile[0];
    return loop(functor, lower[0] + first * tile[0], end, nullptr, value);
  }
  const auto nth_fastest = [&](int n) { return last_is_fastest ? rank - 1 - n : n; };
  std::int64_t begin[most_dimensions] = {};
  std::int64_t end[most_dimensions] = {};
  std::int64_t at[most_dimensions + 1] = {};
  at[rank] = last_is_fastest ? 1 : 0;
  for (std::int64_t unit = first; unit < past_last; ++unit) {
    std::int64_t rest = unit;
    for (int n = 0; n < rank; ++n) {
      const int d = nth_fastest(n);
      const std::int64_t tiles = rounded_up(upper[d] - lower[d], tile[d]);
      at[d] = begin[d] = lower[d] + rest % tiles * tile[d];
      end[d] = std::min(begin[d] + tile[d], upper[d]);
      rest /= tiles;
    }
    for (int n = 0; n < rank;) {
      loop(functor, begin[nth_fastest(0)], end[nth_fastest(0)], at, value);
      for (n = 1; n < rank && ++at[nth_fastest(n)] == end[nth_fastest(n)]; ++n)
        at[nth_fastest(n)] = begin[nth_fastest(n)];
    }
  }
}

void run_host_pieces(const Label& label, const Queue& queue, HostPieces& pieces) {
  on_host_instance(queue, [&](const auto& exec) {
    using Exec = std::decay_t<decltype(exec)>;
    const std::int64_t count = pieces.divide(exec.concurrency());
    if (pieces.is_dynamic) {
      using Dynamic = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>,
                                          Kokkos::Schedule<Kokkos::Dynamic>>;
      Kokkos::parallel_for(label.text(), Dynamic(exec, 0, count, Kokkos::ChunkSize(1)),
                           RunPiece{&pieces});
    } else {
      Kokkos::parallel_for(label.text(), KokkosRange<void, Exec>(exec, 0, count),
                           RunPiece{&pieces});
    }
  });
}

}  // namespace wherry::detail
