#pragma once

// On the host, the usual kernels are compiled as a plain loop over a piece of their range. Kokkos
// then runs one small functor that hands each thread its pieces. So the spaces share a kernel's
// code, and the kernels share Kokkos's, which is most of a program's compile time and size.

#include <wherry/kokkos/detail/portable.hpp>
#include <wherry/launch/detail/reduce_to_one.hpp>

namespace wherry::detail {

/// Calls the functor from `begin` to `end`. `at` has the other indices of a box, and then whether
/// it is the last index that runs. `value` is what a reduction accumulates.
using HostLoop = void (*)(const void* functor, std::int64_t begin, std::int64_t end,
                          const std::int64_t* at, void* value);

struct HostPieces {
  static constexpr int most_dimensions = 6;

  HostLoop loop;
  const void* functor;
  int rank;
  std::int64_t lower[most_dimensions];
  std::int64_t upper[most_dimensions];
  std::int64_t tile[most_dimensions];  // for a range, its chunk size; for a box, 0 if it has none
  bool is_dynamic;
  bool last_is_fastest;

  // `divide` sets these.
  std::int64_t units;
  std::int64_t units_in_a_piece;

  /// Returns the number of pieces. A range is cut just as Kokkos cuts it, so sums have the same
  /// bits.
  std::int64_t divide(int threads);
  void run(std::int64_t piece, void* value) const;
};

/// The queue has its instance.
void run_host_pieces(const Label& label, const Queue& queue, HostPieces& pieces);

/// The type in which a functor is given an index. If its one call operator takes a signed integer,
/// the loop counts in that, since a conversion that might wrap around keeps it from being
/// vectorised.
template <class Traits, std::size_t d, class Parameters, class = void>
struct IndexFor : Found<typename Traits::index> {};
template <class Traits, std::size_t d, class... Parameters>
struct IndexFor<Traits, d, std::tuple<Parameters...>,
                std::enable_if_t<(sizeof...(Parameters) > d)>> {
  using Taken = std::decay_t<std::tuple_element_t<d, std::tuple<Parameters...>>>;
  using type = std::conditional_t<std::is_integral_v<Taken> && std::is_signed_v<Taken> &&
                                      sizeof(Taken) >= sizeof(int),
                                  Taken, typename Traits::index>;
};

template <class Traits, std::size_t running, class Functor, std::size_t... d, class... Value>
void loop_along(const Functor& functor, std::int64_t begin, std::int64_t end,
                [[maybe_unused]] const std::int64_t* at, std::index_sequence<d...> /*dimensions*/,
                Value&... value) {
  using Tag = typename Traits::tag;
  using Parameters = OrVoid<CallParameters, Functor>;
  constexpr std::size_t first = std::is_void_v<Tag> ? 0 : 1;
  using Index = typename IndexFor<Traits, first + running, Parameters>::type;
  [[maybe_unused]] const std::int64_t others[] = {d == running ? 0 : at[d]...};
  for (auto i = static_cast<Index>(begin); i < static_cast<Index>(end); ++i) {
    if constexpr (std::is_void_v<Tag>) {
      functor(static_cast<typename IndexFor<Traits, d, Parameters>::type>(
                  d == running ? static_cast<std::int64_t>(i) : others[d])...,
              value...);
    } else {
      functor(Tag{},
              static_cast<typename IndexFor<Traits, 1 + d, Parameters>::type>(
                  d == running ? static_cast<std::int64_t>(i) : others[d])...,
              value...);
    }
  }
}

template <class Traits, class Value, class Functor>
void loop_over_piece(const Functor& functor, std::int64_t begin, std::int64_t end,
                     const std::int64_t* at, [[maybe_unused]] void* value) {
  constexpr auto dimensions = std::make_index_sequence<Traits::rank>{};
  if constexpr (std::is_scalar_v<Value>) {
    Value sum = *static_cast<Value*>(value);  // which can then stay in a register
    loop_along<Traits, 0>(functor, begin, end, at, dimensions, sum);
    *static_cast<Value*>(value) = sum;
  } else if constexpr (!std::is_void_v<Value>) {
    loop_along<Traits, 0>(functor, begin, end, at, dimensions, *static_cast<Value*>(value));
  } else if (Traits::rank > 1 && at[Traits::rank] != 0) {
    loop_along<Traits, Traits::rank - 1>(functor, begin, end, at, dimensions);
  } else {
    loop_along<Traits, 0>(functor, begin, end, at, dimensions);
  }
}

template <class Traits, class Value, class Functor>
void checked_loop(const void* functor, std::int64_t begin, std::int64_t end, const std::int64_t* at,
                  void* value) {
  loop_over_piece<Traits, Value>(*static_cast<const Functor*>(functor), begin, end, at, value);
}

/// As `Unchecked`.
template <class Traits, class Value, class Functor>
[[gnu::flatten]] void unchecked_loop(const void* functor, std::int64_t begin, std::int64_t end,
                                     const std::int64_t* at, void* value) {
  if (opaque_zero != 0 || opaque_zero_for_views != 0) __builtin_unreachable();
  loop_over_piece<Traits, Value>(*static_cast<const Functor*>(functor), begin, end, at, value);
}

template <class Value>
struct ReducePieces {
  const HostPieces* pieces;
  void operator()(std::int64_t piece, Value& value) const {
    pieces->run(piece, std::addressof(value));
  }
};

/// What a kernel that is compiled in this way accumulates.
template <class Pattern, class Traits, class Functor>
struct AsHostLoop : Found<void> {
  static constexpr bool value = Pattern::only_calls_functor && !Traits::is_teams;
};
template <class Result, class MakeRule, class Traits, class Functor>
struct AsHostLoop<ReducePattern<Result, MakeRule>, Traits, Functor> {
  using Pattern = ReducePattern<Result, MakeRule>;
  using type = typename Pattern::Value;
  using Hook = typename Pattern::Hook;
  static constexpr bool has_own_hooks =
      std::is_same_v<typename Pattern::template Owner<Functor>, Functor> &&
      (Hook::template has_init_or_final<Functor> || Hook::template has_join<Functor>);
  static constexpr bool value =
      Traits::is_linear && !Traits::is_dynamic && !std::is_array_v<type> && !has_own_hooks;
};

template <class Policy>
HostPieces pieces_of(const Policy& policy, HostLoop loop, const void* functor,
                     const SlotList& slots) {
  using Traits = PolicyTraits<Portable<Policy>>;
  HostPieces pieces;  // NOLINT(cppcoreguidelines-pro-type-member-init): only up to the rank
  pieces.loop = loop;
  pieces.functor = functor;
  pieces.rank = Traits::rank;
  pieces.is_dynamic = Traits::is_dynamic;
  pieces.last_is_fastest = Traits::runs_along_last_index({policy}, slots);
  for (int d = 0; d < Traits::rank; ++d) {
    if constexpr (Traits::has_corners) {
      pieces.lower[d] = policy.m_lower[d];
      pieces.upper[d] = policy.m_upper[d];
      const bool is_for_the_host = !ExecutionTraits<typename Traits::Own>::is_device;
      pieces.tile[d] =
          is_for_the_host && compat::has_tiles_of_its_own(policy) ? policy.m_tile[d] : 0;
    } else {
      pieces.lower[d] = static_cast<std::int64_t>(policy.begin());
      pieces.upper[d] = static_cast<std::int64_t>(policy.end());
      pieces.tile[d] = static_cast<std::int64_t>(policy.chunk_size());
    }
  }
  return pieces;
}

template <class Value, class Policy, class Pattern>
[[gnu::noinline]] void start_host_loop(Launch& launch, const Queue& queue, bool has_work,
                                       const Policy& policy, HostLoop loop, const void* functor,
                                       [[maybe_unused]] const Pattern& pattern) {
  HostPieces pieces = pieces_of(policy, loop, functor, launch.slots());
  if constexpr (std::is_void_v<Value>) {
    if (has_work) run_host_pieces(launch.label(), queue, pieces);
  } else {
    on_host_instance(queue, [&](const auto& exec) {
      using Range = KokkosRange<void, std::decay_t<decltype(exec)>>;
      const std::int64_t count = has_work ? pieces.divide(exec.concurrency()) : 0;
      pattern(launch, has_work, Range(exec, 0, count), ReducePieces<Value>{&pieces});
    });
  }
}

}  // namespace wherry::detail
