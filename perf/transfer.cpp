// In-place sin on pageable host data, against a mirror that is already allocated and two deep_copy
// calls. A second peer keeps its host data in pinned memory.

#include <cmath>

#include "allocation_peak.hpp"
#include "compare.hpp"

namespace perf {

template <class Data>
struct Sine {
  Data v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) = sin(v(i)); }
};

struct SineOf {
  KOKKOS_FUNCTION double operator()(double x) const { return sin(x); }
};

namespace {

std::vector<double> angles(std::int64_t n) {
  std::vector<double> values(n);
  for (std::int64_t i = 0; i < n; ++i) values[i] = 1e-3 * static_cast<double>(i % 3001);
  return values;
}

void sine_on_wherry(std::vector<double>& values) {
  wherry::parallel_for(wherry::Space::cuda, "sin", values.size(),
                       Sine<wherry::InOut<double*>>{values});
}

void sine_by_map(std::vector<double>& values) {
  wherry::map_into(wherry::Space::cuda, "sin", std::tie(values), SineOf{}, values);
}

void sine(benchmark::State& state, std::int64_t bytes,
          void (*on_wherry)(std::vector<double>&) = sine_on_wherry) {
  const std::int64_t n = bytes / 8;
  std::vector<double> expected = angles(n);
  std::vector<double> found = angles(n);
  const Kokkos::View<double*, Kokkos::HostSpace> host(expected.data(), n);
  const Kokkos::View<double*> mirror("mirror", n);
  const auto peer = [&] {
    Kokkos::deep_copy(mirror, host);
    Kokkos::parallel_for("sin", n, Sine<Kokkos::View<double*>>{mirror});
    Kokkos::deep_copy(host, mirror);
  };
  const Kokkos::View<double*, Kokkos::CudaHostPinnedSpace> pinned("pinned", n);
  std::copy(expected.begin(), expected.end(), pinned.data());
  const auto from_pinned = [&] {
    const Kokkos::Cuda stream;  // pinned copies can be queued, so only the end waits
    Kokkos::deep_copy(stream, mirror, pinned);
    Kokkos::parallel_for("sin", n, Sine<Kokkos::View<double*>>{mirror});
    Kokkos::deep_copy(stream, pinned, mirror);
  };
  const Medians medians = compare(
      state, [&] { return seconds_until_done(peer); },
      [&] { return seconds_until_done([&] { on_wherry(found); }); },
      {{"pinned", [&] { return seconds_until_done(from_pinned); }}});
  state.counters["speedup"] = medians.peer / medians.wherry;
  check(state, found == expected && found[1000] < 1 &&
                   std::equal(found.begin(), found.end(), pinned.data()));
}

/// The peer is the same map on a tenth of the data, with no limit on device memory.
void sine_beyond_the_limit(benchmark::State& state, std::int64_t limit) {
  std::vector<double> small = angles(limit / 8);
  std::vector<double> large = angles(10 * limit / 8);
  const auto limited = [&] {
    wherry::set_device_memory_limit(limit);
    const double seconds = seconds_for([&] { sine_by_map(large); });
    wherry::set_device_memory_limit(0);
    return seconds / 10;
  };
  const Medians medians = compare(
      state, [&] { return seconds_for([&] { sine_by_map(small); }); }, limited);
  state.counters["of_peer"] = medians.peer / medians.wherry;
  bool is_right = small[3000] < 1;
  for (std::size_t i = 0; i < large.size(); ++i) is_right &= large[i] == small[i % 3001];
  check(state, is_right);
}

/// Counts pinned memory as Kokkos Tools sees it, from an empty start.
void pinned_memory(benchmark::State& state, std::int64_t bytes) {
  std::vector<double> values = angles(bytes / 8);
  wherry::release_cached_memory();
  const AllocationPeak pinned(Kokkos::CudaHostPinnedSpace::name());
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds_for([&] {
      sine_on_wherry(values);
      sine_by_map(values);
    }));
  }
  state.counters["pinned_MiB"] = AllocationPeak::bytes() / (1 << 20);
  const std::size_t last = values.size() - 1;
  check(state, AllocationPeak::bytes() > 0 &&
                   std::abs(values[last] -
                            std::sin(std::sin(1e-3 * static_cast<double>(last % 3001)))) < 1e-14);
}

const Suite suite([] {
  constexpr std::int64_t kib = 1024;
  add("sin_pageable/1GiB", 9, [](auto& state) { sine(state, kib * kib * kib); });
  add("sin_pageable/32MiB", 41, [](auto& state) { sine(state, 32 * kib * kib); });
  add("sin_pageable/4MiB", 101, [](auto& state) { sine(state, 4 * kib * kib); });
  add("sin_pageable/1MiB", 201, [](auto& state) { sine(state, kib * kib); });
  add("sin_pageable/8KiB", 1001, [](auto& state) { sine(state, 8 * kib); });
  add("sin_streamed/1GiB", 9, [](auto& state) { sine(state, kib * kib * kib, sine_by_map); });
  add("sin_streamed/32MiB", 41, [](auto& state) { sine(state, 32 * kib * kib, sine_by_map); });
  add("sin_streamed/4MiB", 101, [](auto& state) { sine(state, 4 * kib * kib, sine_by_map); });
  add("sin_streamed/10GiB", 9, [](auto& state) { sine_beyond_the_limit(state, kib * kib * kib); });
  add("pinned_memory/4GiB", 1, [](auto& state) { pinned_memory(state, 4 * kib * kib * kib); });
});

}  // namespace
}  // namespace perf
