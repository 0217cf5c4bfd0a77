#pragma once

// What the map benchmarks compute, and on which data. `Tuple` is the standard one or a peer's.

#include <cstdint>
#include <wherry/wherry.hpp>

namespace perf {

inline constexpr std::int64_t gib = std::int64_t{1} << 30;

template <class T>
struct Add {
  KOKKOS_FUNCTION T operator()(T x, T y) const { return static_cast<T>(x + y); }
};

template <template <class...> class Tuple, class T>
struct AddSub {
  KOKKOS_FUNCTION Tuple<T, T> operator()(T x, T y) const {
    return {static_cast<T>(x + y), static_cast<T>(x - y)};
  }
};

template <template <class...> class Tuple>
struct FourMixed {
  KOKKOS_FUNCTION Tuple<bool, std::int16_t, float, double> operator()(float x,
                                                                      std::uint8_t y) const {
    const auto real = static_cast<float>(y);
    return {x > real, static_cast<std::int16_t>(3 * y), x - real, 0.5 * x};
  }
};

template <template <class...> class Tuple>
struct EightAlike {
  KOKKOS_FUNCTION Tuple<float, float, float, float, float, float, float, float> operator()(
      float x) const {
    return {x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8};
  }
};

template <template <class...> class Tuple>
struct EightMixed {
  using Result =
      Tuple<bool, std::uint8_t, std::int16_t, std::int32_t, float, float, std::int64_t, double>;
  KOKKOS_FUNCTION Result operator()(std::int32_t x, double y) const {
    return {x < y,
            static_cast<std::uint8_t>(x),
            static_cast<std::int16_t>(x),
            x + 1,
            static_cast<float>(x),
            static_cast<float>(y),
            std::int64_t{x} * x,
            x + y};
  }
};

template <class T>
struct Scramble {
  T* values;
  std::uint64_t seed;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    values[i] = static_cast<T>((static_cast<std::uint64_t>(i) + seed) * 0x9e3779b97f4a7c15U >> 48U);
  }
};

/// Whole numbers below 2^16, which differ from call to call.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
Kokkos::View<T*, Exec> scrambled(std::int64_t n) {
  static std::uint64_t seed = 0;
  Kokkos::View<T*, Exec> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "data"), n);
  Kokkos::parallel_for("scramble", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, n),
                       Scramble<T>{view.data(), seed += 77777});
  Kokkos::fence();
  return view;
}

}  // namespace perf
