#pragma once

#include <algorithm>
#include <wherry/launch/detail/dispatch.hpp>
#include <wherry/soa/detail/operands.hpp>

namespace wherry::detail {

/// How many elements a device thread takes, so that the widest column moves 16 bytes at once.
template <class... Operands>
constexpr int packet_width() {
  constexpr std::size_t widest = std::max({Operands::bytes...});
  constexpr bool divide =
      ((Operands::bytes == 0 || 16 % std::max<std::size_t>(Operands::bytes, 1) == 0) && ...);
  return divide && (std::is_default_constructible_v<typename Operands::value_type> && ...)
             ? static_cast<int>(16 / widest)
             : 1;
}

struct ByPacket {};

template <class F, class Inputs, class Outputs>
struct MapKernel;

template <class F, std::size_t... in, class... Inputs, std::size_t... out, class... Outputs>
struct MapKernel<F, Items<std::index_sequence<in...>, Inputs...>,
                 Items<std::index_sequence<out...>, Outputs...>> {
  using Result =
      std::decay_t<std::invoke_result_t<const F&, const typename Inputs::value_type&...>>;
  static constexpr int width = packet_width<Inputs..., Outputs...>();

  MapKernel(const F& function, std::int64_t count, const List<Inputs...>& sources,
            const List<Outputs...>& targets)
      : f(function), length(count), inputs(sources), outputs(targets) {}

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    // A copy: the function may return references to elements that an output is about to replace.
    const List<typename Outputs::value_type...> values = converted(f(item<in>(inputs).at(i)...));
    ((item<out>(outputs).at(i) = item<out>(values)), ...);
  }

  /// The thread after the last whole packet takes the elements that are left.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(ByPacket /*tag*/, std::int64_t packet) const {
    if (packet < length / width) {
      map_packet(packet, item<in>(inputs).template load<width>(packet)...);
    } else {
      for (std::int64_t i = packet * width; i < length; ++i) (*this)(i);
    }
  }

  bool takes_packets() const {
    return (item<in>(inputs).takes_packets(width) && ...) &&
           (item<out>(outputs).takes_packets(width) && ...);
  }

  F f;
  std::int64_t length;
  List<Inputs...> inputs;
  List<Outputs...> outputs;

 private:
  KOKKOS_FORCEINLINE_FUNCTION static List<typename Outputs::value_type...> converted(
      const Result& result) {
    return {{convert<typename Outputs::value_type>(Fields<Result>::template get<out>(result))}...};
  }

  template <class... Packets>
  KOKKOS_FORCEINLINE_FUNCTION void map_packet(std::int64_t packet, const Packets&... loaded) const {
    List<Packet<typename Outputs::value_type, width>...> packets;
    for (int lane = 0; lane < width; ++lane) {
      const auto values = converted(f(loaded.lane(lane)...));
      ((item<out>(packets).lanes[lane] = item<out>(values)), ...);
    }
    (item<out>(outputs).store(packet, item<out>(packets)), ...);
  }
};

struct MapPattern : LoopPattern {
  const char* function;

  template <class Policy, class Kernel>
  [[gnu::noinline]] void operator()(const Launch& launch, bool has_work, const Policy& policy,
                                    const Kernel& kernel) const {
    using Exec = typename Policy::execution_space;
    if (!has_work) return;
    if constexpr (ExecutionTraits<Exec>::is_device && Kernel::width > 1) {
      if (kernel.takes_packets()) {
        const std::int64_t packets = (kernel.length + Kernel::width - 1) / Kernel::width;
        return Kokkos::parallel_for(
            launch.label().text(), KokkosRange<ByPacket, Exec>(policy.space(), 0, packets), kernel);
      }
    }
    Kokkos::parallel_for(launch.label().text(), policy, kernel);
  }
};

}  // namespace wherry::detail
