#include <wherry/launch/detail/host_loops.hpp>
#include <wherry/space/detail/parts.hpp>

namespace wherry::detail {

struct RunPiece {
  const HostPieces* pieces;
  void operator()(std::int64_t piece) const { pieces->run(piece, nullptr); }
};

std::int64_t HostPieces::divide(int threads, bool finds_places) {
  const bool has_tiles = intervals[0].tile > 0;
  // Units are long rows, and enough of them that finding one costs little. They are also many
  // enough to go evenly among the threads, whichever dimension is the long one.
  std::int64_t room = 16384;
  if (!has_tiles && threads > 1) {
    double points = 1;
    for (int d = 0; d < rank; ++d)
      points *= static_cast<double>(intervals[d].end - intervals[d].begin);
    room = static_cast<std::int64_t>(std::min(points / (32.0 * threads), 16384.0));
  }
  const bool by_columns = finds_places && rank > 1 && !last_is_fastest && !has_tiles;
  if (by_columns) room = std::min(room, intervals[0].end - intervals[0].begin);
  units = 1;
  for (int n = 0; n < rank; ++n) {
    Interval& interval = intervals[last_is_fastest ? rank - 1 - n : n];
    const std::int64_t extent = interval.end - interval.begin;
    if (!has_tiles) {
      interval.tile = parts_of(extent, parts_of(extent, std::max<std::int64_t>(room, 1)));
      room = interval.tile == extent ? room / extent : 1;
    }
    units *= parts_of(extent, interval.tile);
  }
  units_in_a_piece = by_columns || (is_dynamic && threads > 1) ? 1 : parts_of(units, threads);
  return parts_of(units, units_in_a_piece);
}

void HostPieces::run(std::int64_t piece, void* const* values) const {
  const std::int64_t first = piece * units_in_a_piece;
  const std::int64_t past_last = std::min(first + units_in_a_piece, units);
  HostSlice slice;  // NOLINT(cppcoreguidelines-pro-type-member-init): only up to the rank
  slice.last_is_fastest = last_is_fastest;
  if (rank == 1) {
    const auto& [begin, end, chunk] = intervals[0];
    const std::int64_t stop = past_last == units ? end : begin + past_last * chunk;
    for (slice.end[0] = begin + first * chunk; slice.end[0] < stop;) {
      slice.begin[0] = slice.end[0];
      slice.end[0] += std::min<std::int64_t>(stop - slice.begin[0], 1 << 30);  // an int counts it
      loop(functor, slice, values);
    }
    return;
  }
  const auto nth_fastest = [&](int n) { return last_is_fastest ? rank - 1 - n : n; };
  std::int64_t* const at = slice.begin;
  std::int64_t start[HostSlice::most_dimensions] = {};
  for (std::int64_t unit = first; unit < past_last; ++unit) {
    std::int64_t rest = unit;
    for (int n = 0; n < rank; ++n) {
      const int d = nth_fastest(n);
      const auto& [begin, end, tile] = intervals[d];
      const std::int64_t tiles = parts_of(end - begin, tile);
      at[d] = start[d] = begin + rest % tiles * tile;
      slice.end[d] = start[d] + std::min(tile, end - start[d]);
      rest /= tiles;
    }
    for (int n = 0; n < rank;) {
      loop(functor, slice, values);
      for (n = 2; n < rank && ++at[nth_fastest(n)] == slice.end[nth_fastest(n)]; ++n)
        at[nth_fastest(n)] = start[nth_fastest(n)];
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
