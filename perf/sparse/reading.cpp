// The Matrix Market reader on one core, beside the loop that people write instead.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <wherry/sparse/matrix_market.hpp>

#include "../compare.hpp"
#include "workload.hpp"

namespace perf {
namespace {

using Coo = wherry::sparse::matrix_market::Coo<double>;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) throw std::runtime_error("cannot open " + path);
  return file;
}

/// Seven entries a row. Short values, as of a stencil, make for the most lines in a megabyte.
Coo banded(std::int64_t entries, bool has_short_values) {
  const std::int64_t n = entries / 7;
  Coo matrix{n, n};
  for (std::int64_t e = 0; e < 7 * n; ++e) {
    matrix.rows.push_back(e / 7);
    matrix.columns.push_back((e / 7 + e % 7 * 1009) % n);
    const double stencil = e % 7 == 0 ? 6 : -1;
    matrix.values.push_back(has_short_values ? stencil : (scatter(e) - 0.5) * 1e-5);
  }
  return matrix;
}

/// It checks nothing, and knows only the files made here.
Coo read_with_strtod(const std::string& path) {
  const File file = open_file(path, "r");
  char line[256];
  char* at = nullptr;
  const auto next_line = [&] {
    return (at = std::fgets(line, sizeof line, file.get())) != nullptr;
  };
  next_line();  // the banner
  if (!next_line()) return {};
  Coo matrix{std::strtoll(at, &at, 10), std::strtoll(at, &at, 10)};
  const std::int64_t entries = std::strtoll(at, &at, 10);
  matrix.rows.reserve(entries);
  matrix.columns.reserve(entries);
  matrix.values.reserve(entries);
  while (next_line()) {
    matrix.rows.push_back(std::strtoll(at, &at, 10) - 1);
    matrix.columns.push_back(std::strtoll(at, &at, 10) - 1);
    matrix.values.push_back(std::strtod(at, &at));
  }
  return matrix;
}

/// The kernel's share included.
double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct TemporaryFile {
  ~TemporaryFile() { std::remove(path.c_str()); }
  std::string path = std::filesystem::temp_directory_path() /
                     ("wherry-reading-" + std::to_string(getpid()) + ".mtx");
};

/// The file has just been written, so it comes from the page cache.
void reading(benchmark::State& state, const Coo& matrix) {
  const TemporaryFile file;
  wherry::sparse::matrix_market::write(file.path, matrix);
  const double megabytes = 1e-6 * static_cast<double>(std::filesystem::file_size(file.path));

  const auto timed = [&](const auto& read, std::vector<double>& cpu_times) {
    Coo got;
    const double start = thread_seconds();
    const double seconds = seconds_for([&] { got = read(file.path); });
    cpu_times.push_back(thread_seconds() - start);
    check(state, got.row_count == matrix.row_count && got.rows == matrix.rows &&
                     got.columns == matrix.columns && got.values == matrix.values);
    return seconds;
  };
  const auto read_with_wherry = [](const std::string& path) {
    return wherry::sparse::matrix_market::Reader(path).coo<double>();
  };
  std::vector<double> peer_cpu;
  std::vector<double> wherry_cpu;
  const Medians wall = compare(
      state, [&] { return timed(read_with_strtod, peer_cpu); },
      [&] { return timed(read_with_wherry, wherry_cpu); });
  state.counters["file_MB"] = megabytes;
  state.counters["MBps"] = megabytes / wall.wherry;
  state.counters["cpu_MBps"] = megabytes / median(wherry_cpu);
  state.counters["peer_MBps"] = megabytes / wall.peer;
  state.counters["peer_cpu_MBps"] = megabytes / median(peer_cpu);
}

const Suite suite([] {
  using State = benchmark::State;
  add("sparse/reading/long_values", 3, [](State& s) { reading(s, banded(13'300'000, false)); });
  add("sparse/reading/short_values", 3, [](State& s) { reading(s, banded(27'400'000, true)); });
});

}  // namespace
}  // namespace perf
