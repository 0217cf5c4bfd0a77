// The small kernels and copies that measure the machine.

#include <unistd.h>

#include <algorithm>
#include <vector>
#include <wherry/launch/parallel_for.hpp>
#include <wherry/launch/parallel_reduce.hpp>
#include <wherry/memory/detail/copy.hpp>

#include "base/clock.hpp"
#include "device/backend.hpp"
#include "device/host_threads.hpp"
#include "placement/machine.hpp"
#include "transfer/pool.hpp"

namespace wherry::detail {
namespace probe {

struct Fill {
  double* data;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { data[i] = 1; }
};

struct Update {
  double* data;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { data[i] = 0.5 * data[i] + 1; }
};

struct Count {
  KOKKOS_FUNCTION void operator()(std::int64_t /*i*/, double& count) const { count += 1; }
};

struct Compute {
  double* sink;
  int steps;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    double chains[] = {static_cast<double>(i), 1, 2, 3};
    for (int step = 0; step < steps; ++step) {
      for (double& value : chains) value = 0.999 * value + 0.25;
    }
    const double sum = chains[0] + chains[1] + chains[2] + chains[3];
    if (sum < 0) *sink = sum;  // never, but the compiler cannot know
  }
};

}  // namespace probe

namespace {

constexpr std::int64_t mebibyte = 1 << 20;

/// Memory from outside the pools, so that nothing is evicted for it or kept afterwards.
class ProbeMemory {
 public:
  /// Takes less where there is less.
  ProbeMemory(Side side, std::int64_t wanted) : side_(side), bytes_(wanted) {
    const std::int64_t limit = pool(side).limit();
    if (limit > 0) bytes_ = std::clamp(limit, mebibyte, wanted);
    while ((data_ = allocate(side, own_memory(side), bytes_)) == nullptr) {
      if ((bytes_ /= 4) < mebibyte)
        throw OutOfMemory("measuring the machine needs 1 MB of memory, which is not free.");
    }
  }
  ~ProbeMemory() { backend(side_).deallocate(own_memory(side_), data_, bytes_); }
  ProbeMemory(const ProbeMemory&) = delete;
  ProbeMemory& operator=(const ProbeMemory&) = delete;

  double* numbers() const { return reinterpret_cast<double*>(data_); }
  std::int64_t bytes() const { return bytes_; }
  Region first(std::int64_t bytes) const { return {data_, own_memory(side_), 1, 1, {bytes}, {1}}; }

 private:
  Side side_;
  std::int64_t bytes_;
  std::byte* data_ = nullptr;
};

/// The lower median of up to `runs` after a first, cold one. A busy machine gets fewer, so that
/// the whole still ends in time.
template <class Run>
double typical_result(int runs, const Run& run) {
  constexpr double seconds_allowed = 0.004;
  run();
  std::vector<double> results;
  const double start = seconds_now();
  do {
    results.push_back(run());
  } while (static_cast<int>(results.size()) < runs && seconds_now() - start < seconds_allowed);
  std::sort(results.begin(), results.end());
  return results[(results.size() - 1) / 2];
}

template <class Work>
double typical_seconds(Side side, int runs, const Work& work) {
  Backend& runner = backend(side);
  return typical_result(runs, [&] {
    const double start = seconds_now();
    work();
    runner.wait(runner.default_queue());
    return std::max(seconds_now() - start, 1e-9);
  });
}

template <class Kernel>
double kernel_seconds(Space space, int runs, std::int64_t points, const Kernel& kernel) {
  return typical_seconds(side_of(space), runs,
                         [&] { parallel_for(space, "wherry::probe", points, kernel); });
}

double empty_span_on(Space space, const probe::Update& kernel) {
  Backend& device = backend(side_of(space));
  const Queue queue = device.default_queue();
  Event begin = nullptr;
  Event end = nullptr;
  const double span = typical_result(15, [&] {
    device.stamp(begin, queue);
    parallel_for(space, "wherry::probe", 1, kernel);
    device.stamp(end, queue);
    device.wait(queue);
    return device.seconds_between(begin, end);
  });
  device.destroy(begin);
  device.destroy(end);
  return span;
}

/// Of one core. A system that does not say is taken to have a small one.
std::int64_t own_cache_bytes() {
  return std::max<std::int64_t>(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10);
}

}  // namespace

Speeds measure_speeds(Space space) {
  const bool is_device = side_of(space) == Side::device;
  const std::int64_t threads = space == Space::openmp ? host_thread_count() : 1;
  const std::int64_t cache = is_device ? 0 : threads * own_cache_bytes();
  const ProbeMemory memory(
      side_of(space),
      is_device ? 256 * mebibyte : std::clamp(3 * cache, 8 * mebibyte, 96 * mebibyte));
  const std::int64_t numbers = memory.bytes() / 8;
  parallel_for(space, "wherry::probe", numbers, probe::Fill{memory.numbers()});

  Speeds speeds;
  const probe::Update update{memory.numbers()};
  speeds.latency = kernel_seconds(space, 31, 1, update);
  speeds.reduce_latency = typical_seconds(side_of(space), 15, [&] {
    double count = 0;
    parallel_reduce(space, "wherry::probe", 1, probe::Count{}, count);
  });
  if (is_device) speeds.empty_span = empty_span_on(space, update);

  const auto busy_seconds = [&](std::int64_t points, const auto& kernel) {
    const double seconds = kernel_seconds(space, 3, points, kernel);
    return std::max(seconds - speeds.latency, seconds / 4);
  };
  const auto bandwidth_over = [&](std::int64_t points) {
    return 16 * static_cast<double>(points) / busy_seconds(points, update);
  };
  speeds.bandwidth = speeds.cache_bandwidth = bandwidth_over(numbers);
  speeds.cache_bytes = static_cast<double>(cache);
  if (!is_device) speeds.cache_bandwidth = bandwidth_over(std::min(numbers, cache / 16));

  constexpr int long_run = 20'000;
  speeds.pace = busy_seconds(1, probe::Compute{memory.numbers(), long_run}) / long_run;
  if (space != Space::serial) {
    const std::int64_t points = is_device ? 1 << 21 : 2 * threads;
    const int steps = is_device ? 256 : long_run;
    speeds.width = static_cast<double>(points) * steps * speeds.pace /
                   busy_seconds(points, probe::Compute{memory.numbers(), steps});
    if (!is_device) speeds.width = std::min(speeds.width, static_cast<double>(threads));
  }
  return speeds;
}

void measure_link(Machine& into) {
  const auto most = static_cast<std::int64_t>(Link::bytes_at(Link::sizes - 1));
  const ProbeMemory host(Side::host, most);
  const ProbeMemory device(Side::device, most);
  fill_zero(host.first(host.bytes()), backend(Side::host).default_queue());
  const Queue queue = backend(Side::device).default_queue();
  for (int size = 0; size < Link::sizes; ++size) {
    const double wanted = Link::bytes_at(size);
    const auto bytes = std::min({static_cast<std::int64_t>(wanted), host.bytes(), device.bytes()});
    const auto seconds_to = [&](const ProbeMemory& to, const ProbeMemory& from) {
      return typical_seconds(Side::device, 3,
                             [&] { copy(to.first(bytes), from.first(bytes), queue); }) *
             wanted / static_cast<double>(bytes);
    };
    into.upload.seconds[size] = seconds_to(device, host);
    into.download.seconds[size] = seconds_to(host, device);
  }
}

}  // namespace wherry::detail
