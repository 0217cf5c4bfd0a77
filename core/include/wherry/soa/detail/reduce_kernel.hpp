#pragma once

// The kernels of `map_reduce`.

#include <wherry/launch/detail/results.hpp>
#include <wherry/soa/detail/map_kernel.hpp>

namespace wherry::detail {

/// Several reducers as one.
template <class Reducers>
struct Combined;

template <std::size_t... I, class... Reducers>
struct Combined<Items<std::index_sequence<I...>, Reducers...>> {
  using Values = List<typename Reducers::value_type...>;

  /// Aligned, since old Kokkos moves a device's partial results in whole words.
  struct alignas(8) alignas(Values) value_type {
    Values all;
  };

  /// One partial result for each lane of a host block, so that it vectorises without reordering.
  template <class T>
  struct Lanes {
    T of[sizeof(Values) <= 64 ? block_length : 1];
  };

  List<Reducers...> reducers;

  KOKKOS_FORCEINLINE_FUNCTION void init(value_type& value) const {
    (init_by(item<I>(reducers), item<I>(value.all)), ...);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& to, const value_type& from) const {
    add(to, from.all);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add(value_type& to, const Values& from) const {
    (item<I>(reducers).join(item<I>(to.all), item<I>(from)), ...);
  }

  template <class Call, class F, class... Inputs>
  KOKKOS_FORCEINLINE_FUNCTION static Values terms(const F& f, const Inputs&... inputs) {
    return Call::template results<typename Reducers::value_type...>(f, inputs...);
  }

  template <class Call, class F>
  struct ByLane {
    static constexpr int lane_count = std::extent_v<decltype(Lanes<char>::of)>;
    static constexpr bool takes_blocks = lane_count == block_length;

    ByLane(const F& function, const Combined& all) : f(function), combined(all) {
      value_type nothing;
      combined.init(nothing);
      for (int lane = 0; lane < lane_count; ++lane) set(lane, nothing);
    }

    template <class... Inputs>
    void operator()(int lane, const Inputs&... inputs) {
      value_type partial = get(lane);  // a copy, so that a conditional join is no conditional store
      combined.add(partial,
                   Call::template results_on_host<typename Reducers::value_type...>(f, inputs...));
      set(lane, partial);
    }

    value_type get(int lane) const { return {{{item<I>(lanes).of[lane]}...}}; }
    void set(int lane, const value_type& value) {
      ((item<I>(lanes).of[lane] = item<I>(value.all)), ...);
    }

    HeldFunction<F> f;
    const Combined& combined;
    List<Lanes<typename Reducers::value_type>...> lanes;
  };

  /// Finishes the totals, and writes each to where its reducer points.
  template <class Exec>
  void deliver(value_type& total, Binding& binding, const Exec& exec) const {
    (deliver_one(item<I>(reducers), item<I>(total.all), binding, exec), ...);
  }

  void announce(Binding& binding) const {
    (binding.announce_result(require_allocated(result_region(item<I>(reducers)))), ...);
  }

 private:
  template <class Reducer, class Value, class Exec>
  static void deliver_one(const Reducer& reducer, Value& total, Binding& binding,
                          const Exec& exec) {
    finish_by(reducer, total);
    const Region to = result_region(reducer);
    Region from = to;
    from.data = reinterpret_cast<std::byte*>(&total);
    from.memory = Memory::host;
    binding.deliver_result(to, from, queue_of(ExecutionTraits<Exec>::space, exec));
    binding.keep_result(to);
  }
};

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
      typename Reducer::template ByLane<Call, F> partials(f, reducer);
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
        kernel.reducer.join(value, joined<0, width>(inputs...));
      }

      /// As a tree, so that the joins need not wait for each other.
      template <int first, int count, class... Packets>
      KOKKOS_FORCEINLINE_FUNCTION Value joined(const Packets&... inputs) const {
        if constexpr (count == 1) {
          return {Reducer::template terms<Call>(kernel.f, inputs.template get<first>()...)};
        } else {
          Value low = joined<first, count / 2>(inputs...);
          kernel.reducer.join(low, joined<first + count / 2, count / 2>(inputs...));
          return low;
        }
      }
    };

    KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread, Value& total) const {
      Partial partial{*this, {}};
      reducer.init(partial.value);
      loop.visit(thread, partial);
      reducer.join(total, partial.value);
    }
  };

  template <class Exec, class F>
  static Value run(const Label& label, const Exec& exec, const F& f, const Reducer& reducer,
                   const List<Inputs...>& inputs, const Walk& walk) {
    Value total;
    using Total = Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
    const auto start = [&](std::int64_t count, const auto& kernel) {
      Kokkos::parallel_reduce(label.text(), KokkosRange<void, Exec>(exec, 0, count), kernel,
                              Relay<Reducer, Total>(reducer, Total(&total)));
    };
    if constexpr (ExecutionTraits<Exec>::is_device) {
      constexpr int bytes_per_thread = 256;  // Kokkos starts few threads for a reduction
      with_device_loop<F, rank, bytes_per_thread, Inputs...>(walk, inputs, [&](const auto& loop) {
        start(loop.threads(), OnDevice<F, std::decay_t<decltype(loop)>>{f, reducer, loop});
      });
    } else {
      const std::int64_t shares = exec.concurrency();
      start(shares, OnHost<F>{f, reducer, inputs, walk, shares});
    }
    exec.fence();
    return total;
  }
};

template <class Kernels, class Reducer, class Inputs>
struct MapReducePattern : LoopPattern {
  static constexpr const char* function = "map_reduce";
  static constexpr bool combines_values = true;

  MapCall& call;
  const Reducer& reducer;
  const Inputs& inputs;

  void announce(Binding& binding) const {
    call.announce(binding);
    reducer.announce(binding);
  }

  template <class Policy, class F>
  void operator()(Launch& launch, bool has_work, const Policy& policy, const F& f) const {
    typename Reducer::value_type total;
    reducer.init(total);
    if (has_work) {
      run_pieces<typename Policy::execution_space>(launch, call, [&](const Walk& walk) {
        reducer.join(total, Kernels::run(launch.label(), policy.space(), f, reducer, inputs, walk));
      });
    }
    reducer.deliver(total, launch.binding(), policy.space());
  }
};

}  // namespace wherry::detail
