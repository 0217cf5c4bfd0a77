#pragma once

// The kernels of `map` and `map_into`.

#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/soa/detail/device_tiles.hpp>
#include <wherry/soa/detail/host_loop.hpp>

namespace wherry::detail {

template <class Call, int rank, class Inputs, class Outputs>
struct MapKernels;

template <class Call, int rank, std::size_t... in, class... Inputs, std::size_t... out,
          class... Outputs>
struct MapKernels<Call, rank, Items<std::index_sequence<in...>, Inputs...>,
                  Items<std::index_sequence<out...>, Outputs...>> {
  template <class F>
  struct Store {
    static constexpr bool takes_blocks = true;
    HeldFunction<F> f;

    void operator()(int /*lane*/, const typename Inputs::value_type&... inputs,
                    typename Outputs::value_type&... outputs) const {
      put_each(Call::template results_on_host<typename Outputs::value_type...>(f, inputs...),
               outputs...);
    }
  };

  template <class F>
  struct OnHost {
    const F& f;
    const List<Inputs...>& inputs;
    const Walk& walk;
    std::int64_t shares;

    [[gnu::flatten, gnu::noinline]] void operator()(std::int64_t share) const {
      const Store<F> store{f};
      visit_share(walk, share, shares, store, list_of(item<in>(inputs)..., Outputs{}...));
    }
  };

  template <class Warp, class F, class Loop>
  struct OnDevice {
    F f;
    Loop loop;
    List<DeviceCursor<Outputs, rank>...> outputs;

    KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
      loop.visit(thread, *this);
    }

    template <int width, class... Packets>
    KOKKOS_FORCEINLINE_FUNCTION void packets(const Place<rank>& place, [[maybe_unused]] int lane,
                                             const Packets&... inputs) const {
      if constexpr (width == 1) {
        const auto values = results<0>(inputs...);
        (item<out>(outputs).store(place, item<out>(values)), ...);
      } else {
        List<Packet<typename Outputs::value_type, width>...> filled{};
        fill(filled, std::make_integer_sequence<int, width>{}, inputs...);
        (item<out>(outputs).template store<Warp>(place, lane, item<out>(filled)), ...);
      }
    }

    template <int point, class... Packets>
    KOKKOS_FORCEINLINE_FUNCTION auto results(const Packets&... inputs) const {
      return Call::template results<typename Outputs::value_type...>(
          f, inputs.template get<point>()...);
    }

    template <class Filled, int... point, class... Packets>
    KOKKOS_FORCEINLINE_FUNCTION void fill(Filled& filled,
                                          std::integer_sequence<int, point...> /*all*/,
                                          const Packets&... inputs) const {
      (set<point>(filled, results<point>(inputs...)), ...);
    }

    template <int point, class Filled, class Values>
    KOKKOS_FORCEINLINE_FUNCTION static void set(Filled& filled, const Values& values) {
      (item<out>(filled).template set<point>(item<out>(values)), ...);
    }
  };

  /// Calls `start(threads, kernel)`.
  template <class Warp, class F, class Start>
  static void for_device(const F& f, const List<Inputs...>& inputs, const Walk& walk,
                         const Start& start) {
    constexpr int bytes_per_thread = 40;
    const List<DeviceCursor<Outputs, rank>...> outputs{
        {DeviceCursor<Outputs, rank>(Outputs{}, walk.tracks[sizeof...(in) + out])}...};
    with_device_loop<Warp, F, rank, bytes_per_thread, Inputs..., Outputs...>(
        walk, inputs, [&](const auto& loop) {
          start(loop.threads(), OnDevice<Warp, F, std::decay_t<decltype(loop)>>{f, loop, outputs});
        });
  }

  template <class Exec, class F>
  static void run(const Label& label, const Exec& exec, const F& f, const List<Inputs...>& inputs,
                  const Walk& walk) {
    using Device = ExecutionTraits<Exec>;
    if constexpr (Device::is_device) {
      if constexpr (rank > 1 && (fits_packets<Inputs> && ...) && (fits_packets<Outputs> && ...)) {
        if (const int crossing = dimension_for_tiles(walk); crossing > 0) {
          using Tile = typename Device::Tile;
          const MapInTiles<Tile, Call, rank, F, List<Inputs...>, List<Outputs...>> kernel(
              f, inputs, walk, crossing);
          return Device::template loop<Tile::threads>(label, exec, FlatRange<>{0, kernel.threads()},
                                                      kernel);
        }
      }
      for_device<typename Device::Warp>(f, inputs, walk,
                                        [&](std::int64_t count, const auto& kernel) {
                                          Device::loop(label, exec, FlatRange<>{0, count}, kernel);
                                        });
    } else {
      const std::int64_t shares = exec.concurrency();
      Kokkos::parallel_for(label.text(), KokkosRange<void, Exec>(exec, 0, shares),
                           OnHost<F>{f, inputs, walk, shares});
    }
  }
};

template <class Kernels, class Inputs>
struct MapPattern : LoopPattern {
  const char* function;
  MapCall& call;
  const Inputs& inputs;

  void announce(SlotList& slots) const { call.announce(slots); }

  bool may_refuse() const { return call.has_views(); }
  template <class Exec>
  std::string refusal(Space space, const Exec& /*exec*/) const {
    return call.refusal(space);
  }

  template <class Policy, class F>
  void operator()(Launch& launch, bool has_work, const Policy& policy, const F& f) const {
    if (!has_work) return;
    const auto piece = [&](const Walk& walk) {
      Kernels::run(launch.label(), policy.space(), f, inputs, walk);
    };
    call.run(launch.stream(), std::cref(piece));
  }
};

}  // namespace wherry::detail
