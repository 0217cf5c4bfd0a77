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

    struct Partial {
      const OnDevice& kernel;
      Value& value;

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
      Partial partial{*this, total};
      loop.visit(thread, partial);
    }
  };

  /// Calls `start(policy, kernel)`.
  template <class Exec, class F, class Start>
  static void run(const Exec& exec, const F& f, const Reducer& reducer,
                  const List<Inputs...>& inputs, const Walk& walk, const Start& start) {
    if constexpr (ExecutionTraits<Exec>::is_device) {
      constexpr int bytes_per_thread = 64;
      with_device_loop<typename ExecutionTraits<Exec>::Warp, F, rank, bytes_per_thread, Inputs...>(
          walk, inputs, [&](const auto& loop) {
            start(DeviceBox<Exec>{exec, {0}, {loop.threads()}},
                  OnDevice<F, std::decay_t<decltype(loop)>>{f, reducer, loop});
          });
    } else {
      const std::int64_t shares = exec.concurrency();
      start(KokkosRange<void, Exec>(exec, 0, shares), OnHost<F>{f, reducer, inputs, walk, shares});
    }
  }
};

/// `Given` are the caller's results, whose reducers `reducer` combines.
template <class Kernels, class Reducer, class Inputs, class... Given>
struct MapReducePattern : CombiningPattern<ByReducer<Reducer>, Given...> {
  using Base = CombiningPattern<ByReducer<Reducer>, Given...>;
  static constexpr const char* function = "map_reduce";

  MapCall& call;
  const Reducer& reducer;
  const Inputs& inputs;

  void announce(SlotList& slots) const {
    call.announce(slots);
    Base::announce(slots);
  }

  /// With a View among its results, the call waits.
  template <class Exec>
  static constexpr bool stays_on_device() {
    return Base::template stays_on_device<Exec>() && ((is_array<Given> || is_into<Given>)&&...);
  }

  bool may_refuse() const { return call.has_views(); }
  template <class Exec>
  std::string refusal(Space space, const Exec& /*exec*/) const {
    return call.refusal(space);
  }

  template <class Policy, class F>
  void operator()(Launch& launch, bool has_work, const Policy& policy, const F& f) const {
    using Exec = typename Policy::execution_space;
    using Value = typename Reducer::value_type;
    constexpr bool may_stay = stays_on_device<Exec>();
    const typename Base::Rule rule{reducer};
    if (!has_work)
      return this->template run<Combining::hooks_only, false>(launch, false, policy, NoHooks{},
                                                              rule);

    // The totals of data that crosses in pieces are joined on the host.
    const bool stays = may_stay && launch.stream() == nullptr;
    Value total{};
    reducer.init(total);
    const auto start = [&](const auto& range, const auto& functor) {
      using Delivered = std::conditional_t<may_stay, typename Base::Delivered, NoDelivery>;
      const ReductionKernel<Combining::reduce, std::decay_t<decltype(range)>,
                            std::decay_t<decltype(functor)>, typename Base::Rule, Delivered>
          kernel(functor, rule, Delivered(stays ? this->results.data() : nullptr));
      if constexpr (may_stay) {
        if (stays) return total_in_place<Combining::reduce>(launch.label(), range, kernel);
      }
      total_to_host<Combining::reduce, Value>(
          launch.label(), range, kernel, [&](const Value& part) { reducer.join(total, part); });
    };
    const auto piece = [&](const Walk& walk) {
      Kernels::run(policy.space(), f, reducer, inputs, walk, start);
    };
    call.run(launch.stream(), std::cref(piece));
    stays ? this->keep_results(launch) : this->store(launch, policy.space(), rule, total);
  }
};

}  // namespace wherry::detail
