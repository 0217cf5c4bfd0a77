// Runs two workunits on each space that is built in, checks them, and prints what they cost.

#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct Sine {
  wherry::InOut<double*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) = sin(v(i)); }
};

struct AddSub {
  KOKKOS_FUNCTION std::tuple<std::int32_t, float> operator()(std::int32_t x, std::int32_t y) const {
    return {x + y, static_cast<float>(x - y)};
  }
};

namespace {

constexpr std::int32_t n = 10'000'000;

/// Times `work`, prints its row, and returns what `is_right` says of its result.
template <class Work, class Check>
bool measure(const char* name, wherry::Space space, const Work& work, const Check& is_right) {
  wherry::reset_transfers();
  const auto start = std::chrono::steady_clock::now();
  const auto result = work();
  wherry::fence();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  const wherry::Transfers moved = wherry::transfers();
  const bool right = is_right(result);
  if (name != nullptr) {
    std::printf("%-12s %-9s %9.2f %12llu %12llu   %s\n", name, wherry::space_name(space),
                time.count(), static_cast<unsigned long long>(moved.to_device_bytes),
                static_cast<unsigned long long>(moved.to_host_bytes), right ? "correct" : "WRONG");
  }
  return right;
}

bool run_sine(const char* name, wherry::Space space) {
  std::vector<double> v(n);
  for (std::int32_t i = 0; i < n; ++i) v[i] = 1e-6 * i;
  const auto work = [&] {
    wherry::parallel_for(space, "sin", n, Sine{v});
    return v.data();
  };
  return measure(name, space, work, [](const double* result) {
    bool right = true;
    for (std::int32_t i = 0; i < n; ++i) right &= std::abs(result[i] - std::sin(1e-6 * i)) < 1e-14;
    return right;
  });
}

bool run_addsub(const char* name, wherry::Space space) {
  std::vector<std::int32_t> x(n);
  std::vector<std::int32_t> y(n);
  for (std::int32_t i = 0; i < n; ++i) {
    x[i] = i;
    y[i] = i % 1000;
  }
  const auto work = [&] { return wherry::map(space, "addsub", AddSub{}, x, y); };
  return measure(name, space, work, [&](const wherry::SoA<std::int32_t, float>& columns) {
    const auto [sum, difference] = columns.get();
    bool right = true;
    for (std::int32_t i = 0; i < n; ++i) {
      right &= sum(i) == x[i] + y[i] && difference(i) == static_cast<float>(x[i] - y[i]);
    }
    return right;
  });
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::printf("Wherry %s: %d elements in std::vectors, second run of each\n\n", WHERRY_VERSION, n);
  std::printf("%-12s %-9s %9s %12s %12s\n", "workunit", "space", "ms", "bytes up", "bytes down");
  bool right = true;
  for (const wherry::Space space : wherry::available_spaces()) {
    right &= run_sine(nullptr, space) && run_sine("sin", space);
  }
  for (const wherry::Space space : wherry::available_spaces()) {
    right &= run_addsub(nullptr, space) && run_addsub("(x+y, x-y)", space);
  }
  std::puts(right ? "\nThe int32 and float32 columns stay where they were computed until get()."
                  : "\nA result was wrong.");
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
