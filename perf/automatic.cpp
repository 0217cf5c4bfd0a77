// Space::automatic beside each fixed space. Every contender starts from new data and no history,
// makes five calls, and is timed on the next nine, each until it is done.

#include <cmath>
#include <map>

#include "compare.hpp"
#include "placement/history.hpp"

namespace perf {

struct Light {
  static constexpr const char* name = "light";
  KOKKOS_FUNCTION static double next(double value) { return value + 1; }
};

struct Heavy {
  static constexpr const char* name = "heavy";
  KOKKOS_FUNCTION static double next(double value) {
    double wave = value;
    for (int k = 0; k < 8; ++k) wave = sin(wave + k);
    return value + 1 + 1e-3 * wave;
  }
};

template <class Kernel>
struct Advance {
  wherry::InOut<double*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) = Kernel::next(v(i)); }
};

struct Start {
  wherry::Overwrite<double*> v;
  KOKKOS_FUNCTION static double at(std::int64_t i) { return static_cast<double>(i % 97); }
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) = at(i); }
};

namespace {

using wherry::Space;

constexpr int first_calls = 5;
constexpr int timed_calls = 9;

enum class Home { borrowed, tracked, device };

/// One contender's data. Tracked data starts on the host, so the GPU has to earn its move.
class Data {
 public:
  Data(Home home, std::int64_t n) : home_(home), n_(n) {
    const auto raw = Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("v"));
    if (home == Home::borrowed) on_host_ = decltype(on_host_)(raw, n);
    if (home == Home::device) on_device_ = decltype(on_device_)(raw, n);
  }

  wherry::InOut<double*> renewed() {
    if (home_ == Home::tracked) tracked_ = wherry::Array<double*>("v", n_);
    const wherry::InOut<double*> v = part(0, n_);
    if (home_ == Home::device) {
      wherry::parallel_for(Kokkos::DefaultExecutionSpace{}, "start", n_, Start{v});
    } else {
      wherry::parallel_for(Kokkos::DefaultHostExecutionSpace{}, "start", n_, Start{v});
    }
    Kokkos::fence();
    return v;
  }

  /// Looks at both ends and at places between.
  template <class Kernel>
  bool has_advanced(int calls) const {
    for (std::int64_t place = 0; place <= 16; ++place) {
      const std::int64_t i = (n_ - 1) * place / 16;
      double expected = Start::at(i);
      for (int call = 0; call < calls; ++call) expected = Kernel::next(expected);
      if (!(std::abs(wherry::get(part(i, i + 1))(0) - expected) < 1e-9)) return false;
    }
    return true;
  }

 private:
  wherry::InOut<double*> part(std::int64_t begin, std::int64_t end) const {
    const std::pair range{begin, end};
    if (home_ == Home::borrowed) return Kokkos::subview(on_host_, range);
    if (home_ == Home::device) return Kokkos::subview(on_device_, range);
    return end - begin == n_ ? tracked_ : wherry::subview(tracked_, range);
  }

  Home home_;
  std::int64_t n_;
  Kokkos::View<double*, Kokkos::HostSpace> on_host_;
  Kokkos::View<double*> on_device_;
  wherry::Array<double*> tracked_;
};

struct Times {
  std::vector<double> settled;  // of each round
  std::vector<double> start;    // of its first calls together
};

template <class Kernel>
void run_round(benchmark::State& state, Space space, Data& data, Times& times) {
  const Advance<Kernel> advance{data.renewed()};
  {
    const auto lock = wherry::detail::lock_history();
    wherry::detail::forget_history();
  }
  const auto call = [&] {
    return seconds_until_done(
        [&] { wherry::parallel_for(space, "advance", advance.v.size(), advance); });
  };
  double start = 0;
  for (int i = 0; i < first_calls; ++i) start += call();
  std::vector<double> calls(timed_calls);
  for (double& seconds : calls) seconds = call();
  times.start.push_back(start);
  times.settled.push_back(median(calls));
  check(state, data.has_advanced<Kernel>(first_calls + timed_calls));
}

template <class Kernel>
void automatic(benchmark::State& state, Home home, std::int64_t n, std::vector<Space>& fixed) {
  Data data(home, n);
  std::vector<Space> order = fixed;
  order.push_back(Space::automatic);
  std::map<Space, Times> times;
  std::string choices;
  while (state.KeepRunning()) {
    for (const Space space : order) {
      run_round<Kernel>(state, space, data, times[space]);
      if (space == Space::automatic)
        choices += *wherry::space_name(wherry::explain("advance").space);
    }
    std::rotate(order.begin(), order.begin() + 1, order.end());
    state.SetIterationTime(times[Space::automatic].settled.back());
  }

  const auto seconds_on = [&](Space space) { return median(times[space].settled); };
  for (const Space space : order)
    state.counters[wherry::space_name(space) + std::string("_us")] = seconds_on(space) * 1e6;
  const Space best = *std::min_element(
      fixed.begin(), fixed.end(), [&](Space a, Space b) { return seconds_on(a) < seconds_on(b); });
  state.counters["ratio"] = seconds_on(Space::automatic) / seconds_on(best);
  state.counters["added_us"] = (seconds_on(Space::automatic) - seconds_on(best)) * 1e6;
  state.counters["start_ratio"] = median(times[Space::automatic].start) / median(times[best].start);
  state.SetLabel(choices);

  // A host space that is slow and far behind will not catch up at a larger size.
  const auto is_out = [&](Space space) {
    return space != Space::cuda && seconds_on(space) > std::max(0.002, 4 * seconds_on(best));
  };
  fixed.erase(std::remove_if(fixed.begin(), fixed.end(), is_out), fixed.end());
}

template <class Kernel>
void add_sizes(Home home, const char* home_name) {
  const auto fixed = std::make_shared<std::vector<Space>>(wherry::available_spaces());
  fixed->pop_back();  // emulated
  for (int power = 0; power <= 28; ++power) {
    add(std::string("automatic/") + Kernel::name + '/' + home_name + '/' + std::to_string(power),
        power <= 22   ? 31
        : power <= 25 ? 7
                      : 3,
        [=](auto& state) { automatic<Kernel>(state, home, std::int64_t{1} << power, *fixed); });
  }
}

const Suite suite([] {
  for (const auto& [home, name] : {std::pair{Home::borrowed, "borrowed"},
                                   {Home::tracked, "tracked"},
                                   {Home::device, "device"}}) {
    if (home == Home::device && !wherry::detail::is_built_in(Space::cuda)) continue;
    add_sizes<Light>(home, name);
    add_sizes<Heavy>(home, name);
  }
});

}  // namespace
}  // namespace perf
