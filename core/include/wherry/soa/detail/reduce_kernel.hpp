#pragma once

// The kernels of `map_reduce`.

#include <wherry/launch/detail/combining_pattern.hpp>
#include <wherry/soa/detail/map_kernel.hpp>

namespace wherry::detail {

/// One partial result for each lane of a host block, so that it vectorises without reordering.
template <class Call, class F, class Reducer, class Values = typename Reducer::value_type>
struct ByLane;

template <class Call, class F, class Reducer, std::size_t... I, class... Ts>
struct ByLane<Call, F, Reducer, Items<std::index_sequence<I...>, Ts...>> {
  using Values = List<Ts...>;
  static constexpr int lane_count = sizeof(Values) <= 64 ? block_length : 1;
  static constexpr bool takes_blocks = lane_count == block_length;

  template <class T>
  struct Lanes {
    T of[lane_count];
  };

  ByLane(const F& function, const Reducer& all) : f(function), reducer(all) {
    Values nothing{};
    reducer.init(nothing);
    for (int lane = 0; lane < lane_count; ++lane) set(lane, nothing);
  }

  template <class... Inputs>
  void operator()(int lane, const Inputs&... inputs) {
    Values partial = get(lane);  // a copy, so that a conditional join is no conditional store
    reducer.join(partial, Call::template results_on_host<Ts...>(f, inputs...));
    set(lane, partial);
  }

  Values get(int lane) const { return {{item<I>(lanes).of[lane]}...}; }
  void set(int lane, const Values& values) { ((item<I>(lanes).of[lane] = item<I>(values)), ...); }

  HeldFunction<F> f;
  const Reducer& reducer;
  List<Lanes<Ts>...> lanes;
};

template <class Call, class F, std::size_t... I, class... Ts, class... Inputs>
KOKKOS_FORCEINLINE_FUNCTION auto terms_like(
    const Items<std::index_sequence<I...>, Ts...>& /*values*/, const F& f,
    const Inputs&... inputs) {
  return Call::template results<Ts...>(f, inputs...);
}

template <class Call, int rank, class Inputs, class Reducer>
struct ReduceKernels;

template <class Call, int rank, std::size_t... in, class... Inputs, class Reducer>
struct ReduceKernels<Call, rank, Items<std::index_sequence<in...>, Inputs...>, Reducer> {
  using Value = typename Reducer::value_type;

  template <class F>
  struct OnHost {
    const F& f;
    const Reducer& reducer;
    const List<Inputs...>& inputs;
    const Walk& walk;
    std::int64_t shares;

    [[gnu::flatten, gnu::noinline]] void operator()(std::int64_t share, Value& total) const {
      ByLane<Call, F, Reducer> partials(f, reducer);
      visit_share(walk, share, shares, partials, inputs);
      for (int lane = 0; lane < partials.lane_count; ++lane)
        reducer.join(total, partials.get(lane));
    }
  };

  template <class F, class Loop>
  struct OnDevice {
    F f;
    Reducer reducer;
    Loop loop;

    /// In registers: Kokkos keeps a thread's total in shared memory.
    struct Partial {
      const OnDevice& kernel;
      Value value;

      template <int width, class... Packets>
      KOKKOS_FORCEINLINE_FUNCTION void packets(const Place<rank>& /*place*/, int /*lane*/,
                                               const Packets&... inputs) {
        join_from<0, width>(inputs...);
      }

      /// One by one: an extreme passes over a NaN that is joined to it, but a tree would keep one.
      template <int next, int width, class... Packets>
      KOKKOS_FORCEINLINE_FUNCTION void join_from(const Packets&... inputs) {
        kernel.reducer.join(value,
                            terms_like<Call>(value, kernel.f, inputs.template get<next>()...));
        if constexpr (next + 1 < width) join_from<next + 1, width>(inputs...);
      }
    };

    KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread, Value& total) const {
      Partial partial{*this, {}};
      reducer.init(partial.value);
      loop.visit(thread, partial);
      reducer.join(total, partial.value);
    }
  };

  /// Joins the walk's terms to `total`.
  template <class Exec, class F>
  static void run(const Label& label, const Exec& exec, const F& f, const Reducer& reducer,
                  const List<Inputs...>& inputs, const Walk& walk, Value& total) {
    const auto start = [&](std::int64_t count, const auto& kernel) {
      const KokkosRange<void, Exec> policy(exec, 0, count);
      reduce_to_host<Value>(
          label, policy, kernel_for<Combining::reduce>(policy, kernel, ByReducer<Reducer>{reducer}),
          [&](const Value& part) { reducer.join(total, part); });
    };
    if constexpr (ExecutionTraits<Exec>::is_device) {
      constexpr int bytes_per_thread = 256;  // Kokkos starts few threads for a reduction
      with_device_loop<typename ExecutionTraits<Exec>::Warp, F, rank, bytes_per_thread, Inputs...>(
          walk, inputs, [&](const auto& loop) {
            start(loop.threads(), OnDevice<F, std::decay_t<decltype(loop)>>{f, reducer, loop});
          });
    } else {
      const std::int64_t shares = exec.concurrency();
      start(shares, OnHost<F>{f, reducer, inputs, walk, shares});
    }
  }
};

/// `Given` are the caller's reducers, which `reducer` combines.
template <class Kernels, class Reducer, class Inputs, class... Given>
struct MapReducePattern : CombiningPattern<sizeof...(Given)> {
  using Base = CombiningPattern<sizeof...(Given)>;
  static constexpr const char* function = "map_reduce";

  MapCall& call;
  const Reducer& reducer;
  const Inputs& inputs;

  void announce(SlotList& slots) const {
    call.announce(slots);
    Base::announce(slots);
  }

  bool may_refuse() const { return call.has_views() || Base::may_refuse(); }
  template <class Exec>
  std::string refusal(Space space, const Exec& exec) const {
    const std::string why = call.refusal(space);
    return why.empty() ? Base::refusal(space, exec) : why;
  }

  template <class Policy, class F>
  void operator()(Launch& launch, bool has_work, const Policy& policy, const F& f) const {
    using Exec = typename Policy::execution_space;
    typename Reducer::value_type total{};
    reducer.init(total);
    if (has_work) {
      run_pieces<Exec>(launch, call, [&](const Walk& walk) {
        Kernels::run(launch.label(), policy.space(), f, reducer, inputs, walk, total);
      });
    }
    reducer.finish(total);
    store_results<Given...>(total, this->results.data(), launch,
                            queue_of(ExecutionTraits<Exec>::space, policy.space()));
  }
};

}  // namespace wherry::detail
