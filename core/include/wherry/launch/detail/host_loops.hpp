#pragma once

// On the host, a kernel over a box or a renamed range is compiled as a plain loop over a piece of
// it. Kokkos then runs one small functor that hands each thread its pieces. So the spaces share a
// kernel's code, and the kernels share Kokkos's, which is most of a program's compile time and
// size.

#include <wherry/launch/detail/accumulated.hpp>
#include <wherry/launch/detail/policy_traits.hpp>
#include <wherry/launch/detail/unchecked.hpp>
#include <wherry/space/detail/kokkos_internals.hpp>

namespace wherry::detail {

/// The points of one call of a `HostLoop`. The two fastest indices run, and the rest stay at
/// `begin`.
struct HostSlice {
  static constexpr int most_dimensions = 6;

  std::int64_t begin[most_dimensions];
  std::int64_t end[most_dimensions];
  bool last_is_fastest;
};

/// `values` are the addresses of what a reduction accumulates.
using HostLoop = void (*)(const void* functor, const HostSlice& slice, void* const* values);

struct HostPieces {
  HostLoop loop;
  const void* functor;
  int rank;
  Interval intervals[HostSlice::most_dimensions];
  bool is_dynamic;
  bool last_is_fastest;

  // `divide` sets these.
  std::int64_t units;
  std::int64_t units_in_a_piece;

  /// Returns the number of pieces. A range is cut just as Kokkos cuts it, so sums have the same
  /// bits. For a reduction that `finds_places`, each column of a box is a piece.
  std::int64_t divide(int threads, bool finds_places = false);
  void run(std::int64_t piece, void* const* values) const;
};

/// The queue has its instance.
void run_host_pieces(const Label& label, const Queue& queue, HostPieces& pieces);

/// The type in which a functor is given an index. If its one call operator takes a signed integer,
/// the loop counts in that, since a conversion that might wrap around keeps it from being
/// vectorised.
template <class Usual, std::size_t d, class Parameters, class = void>
struct IndexFor : Found<Usual> {};
template <class Usual, std::size_t d, class... Parameters>
struct IndexFor<Usual, d, std::tuple<Parameters...>,
                std::enable_if_t<(sizeof...(Parameters) > d)>> {
  using Taken = std::decay_t<std::tuple_element_t<d, std::tuple<Parameters...>>>;
  using type = std::conditional_t<std::is_integral_v<Taken> && std::is_signed_v<Taken> &&
                                      sizeof(Taken) >= sizeof(int),
                                  Taken, Usual>;
};

/// What a loop accumulates in. A number is a copy for its scope, and so can stay in a register.
template <class Value, class = void>
struct Accumulating {
  explicit Accumulating(void* address) : value(*static_cast<Value*>(address)) {}
  Value& value;
};
template <class Element>
struct Accumulating<Element[]> {
  explicit Accumulating(void* address) : value(static_cast<Element*>(address)) {}
  Element* value;
};
template <class Value>
struct Accumulating<Value, std::enable_if_t<std::is_scalar_v<Value>>> {
  explicit Accumulating(void* address) : value(*static_cast<Value*>(address)), home(address) {}
  ~Accumulating() { *static_cast<Value*>(home) = value; }
  Accumulating(const Accumulating&) = delete;
  Accumulating& operator=(const Accumulating&) = delete;

  Value value;
  void* home;
};

/// The loops of a functor that is given a policy's indices `d`, and then `Values`.
template <class Traits, class Functor, class Values, class = std::make_index_sequence<Traits::rank>>
struct HostLoops;

template <class Traits, class Functor, class... Values, std::size_t... d>
struct HostLoops<Traits, Functor, Types<Values...>, std::index_sequence<d...>> {
  static void checked(const void* functor, const HostSlice& slice, void* const* values) {
    run(*static_cast<const Functor*>(functor), slice, values, std::index_sequence_for<Values...>{});
  }

  template <bool views_are_at_home>
  [[gnu::flatten]] static void unchecked(const void* functor, const HostSlice& slice,
                                         void* const* values) {
    assume_no_checks<views_are_at_home>();
    checked(functor, slice, values);
  }

 private:
  using Tag = typename Traits::tag;
  static constexpr std::size_t rank = sizeof...(d);
  /// On the host, Kokkos gives a box 64-bit indices whatever its policy says.
  using Usual = std::conditional_t<rank == 1, typename Traits::index,
                                   std::common_type_t<typename Traits::index, std::int64_t>>;
  template <std::size_t dimension>
  using Index = typename IndexFor<Usual, dimension + (std::is_void_v<Tag> ? 0 : 1),
                                  OrVoid<CallParameters, Functor>>::type;

  template <std::size_t... number>
  static void run(const Functor& functor, const HostSlice& slice,
                  [[maybe_unused]] void* const* values, std::index_sequence<number...> /*all*/) {
    if constexpr (rank > 1) {
      if (slice.last_is_fastest)
        return loop<rank - 1, rank - 2>(functor, slice, Accumulating<Values>(values[number])...);
    }
    loop<0, 1>(functor, slice, Accumulating<Values>(values[number])...);
  }

  template <std::size_t inner, std::size_t outer>
  static void loop(const Functor& functor, const HostSlice& slice,
                   Accumulating<Values>&&... totals) {
    std::int64_t at[] = {slice.begin[d]..., 0};
    // By a count, since the end may be one more than the type holds.
    using Count = std::common_type_t<Index<inner>, int>;
    const auto count = static_cast<Count>(slice.end[inner] - at[inner]);
    const std::int64_t outer_end = rank > 1 ? slice.end[outer] : 1;
    for (; at[outer] < outer_end; ++at[outer]) {
      for (Count n = 0; n < count; ++n) {
        const Count i = static_cast<Count>(at[inner]) + n;
        if constexpr (std::is_void_v<Tag>) {
          functor(static_cast<Index<d>>(d == inner ? static_cast<std::int64_t>(i) : at[d])...,
                  totals.value...);
        } else {
          functor(Tag{},
                  static_cast<Index<d>>(d == inner ? static_cast<std::int64_t>(i) : at[d])...,
                  totals.value...);
        }
      }
    }
  }
};

/// What a reduction runs in place of the functor. `Owner` is that functor if its hooks are used.
template <class Owner, class Values>
struct ReducePieces;
template <class Owner, class... Values>
struct ReducePieces<Owner, Types<Values...>> {
  const HostPieces* pieces;
  const Owner* owner_of_hooks;

  void operator()(std::int64_t piece, Accumulator<Values>... values) const {
    void* const addresses[] = {Hooks<Values>::first(values)...};
    pieces->run(piece, addresses);
  }
};

template <class Traits, class Policy>
HostPieces pieces_of(const Policy& policy, HostLoop loop, const void* functor,
                     const SlotList& slots) {
  HostPieces pieces;  // NOLINT(cppcoreguidelines-pro-type-member-init): only up to the rank
  pieces.loop = loop;
  pieces.functor = functor;
  pieces.rank = Traits::rank;
  pieces.is_dynamic = Traits::is_dynamic;
  pieces.last_is_fastest = last_index_is_fastest<Traits>(policy, slots, false);
  for (int d = 0; d < Traits::rank; ++d) pieces.intervals[d] = Traits::interval(policy, d);
  return pieces;
}

template <class Policy>
[[gnu::noinline]] void start_host_loop(Launch& launch, const Queue& queue, const Policy& policy,
                                       HostLoop loop, const void* functor) {
  HostPieces pieces = pieces_of<PolicyTraits<Policy>>(policy, loop, functor, launch.slots());
  run_host_pieces(launch.label(), queue, pieces);
}

struct NoHooks {};

template <class Owner, class Policy, class Pattern>
[[gnu::noinline]] void start_host_reduction(Launch& launch, const Queue& queue, bool has_work,
                                            const Policy& policy, HostLoop loop,
                                            const void* functor, const Pattern& pattern) {
  HostPieces pieces = pieces_of<PolicyTraits<Policy>>(policy, loop, functor, launch.slots());
  const ReducePieces<Owner, typename Pattern::Totals> kernel{&pieces,
                                                             static_cast<const Owner*>(functor)};
  on_host_instance(queue, [&](const auto& exec) {
    using Range = KokkosRange<void, std::decay_t<decltype(exec)>>;
    const std::int64_t count =
        has_work ? pieces.divide(exec.concurrency(), Pattern::Rule::finds_places) : 0;
    pattern(launch, has_work, Range(exec, 0, count), kernel);
  });
}

/// As Kokkos's copy of a functor, so that a kernel's copies of real Views count no references.
template <class Functor>
Functor uncounted_copy(const Functor& functor) {
  const compat::CountingScope counting(false);
  return Functor(functor);
}

template <class Pattern>
using TotalsOf = typename Pattern::Totals;

/// A dynamic reduction stays with Kokkos, which alone can balance it.
template <class Pattern, class Traits>
inline constexpr bool runs_as_host_loop = Traits::has_host_loop&& is_valid<TotalsOf, Pattern> &&
                                          !(Pattern::combines_values && Traits::is_dynamic);

template <class Placed, class Exec, class Policy, class Functor, class Pattern>
void start_on_host(Launch& launch, const Queue& queue, bool has_work, const Policy& policy,
                   const Functor& bound, [[maybe_unused]] const Pattern& pattern) {
  using Loops = HostLoops<PolicyTraits<Policy>, Functor, typename Pattern::Totals>;
  HostLoop loop = nullptr;
  if constexpr (!gains_without_checks<Functor>) {
    loop = Loops::checked;
  } else {
    loop = Loops::template unchecked<Placed::folds_views>;
    if constexpr (Placed::template may_check<Exec>) {
      if (needs_checks<Placed::folds_views>(queue.space)) loop = Loops::checked;
    }
  }
  const Functor functor = uncounted_copy(bound);
  if constexpr (Pattern::combines_values) {
    using Owner = std::conditional_t<Pattern::template uses_hooks_of<Functor>, Functor, NoHooks>;
    start_host_reduction<Owner>(launch, queue, has_work, policy, loop, std::addressof(functor),
                                pattern);
  } else if (has_work) {
    start_host_loop(launch, queue, policy, loop, std::addressof(functor));
  }
}

}  // namespace wherry::detail
