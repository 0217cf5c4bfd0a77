#include "workload.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <wherry/sparse/matrix_market.hpp>

#include "../../examples/photonics/circuit.hpp"

namespace perf {
namespace {

/// By column and row.
template <class Value>
using Entries = std::map<std::pair<int, int>, Value>;

template <class T, class Value, class Evaluate>
Workload<T> compressed(const std::string& name, const Entries<Value>& entries, std::int64_t batch,
                       const Evaluate& evaluate) {
  Workload<T> work;
  work.name = name;
  work.n = entries.rbegin()->first.first + 1;
  work.batch = batch;
  work.starts.resize(work.n + 1);
  std::vector<Value> given;
  for (const auto& [place, value] : entries) {
    work.rows.push_back(place.second);
    work.starts[place.first + 1] = static_cast<int>(work.rows.size());
    given.push_back(value);
  }
  work.values.resize(batch * work.entries());
#pragma omp parallel for
  for (std::int64_t k = 0; k < batch; ++k) {
    for (std::int64_t e = 0; e < work.entries(); ++e)
      work.values[k * work.entries() + e] = evaluate(given[e], k, k * work.entries() + e);
  }
  return work;
}

Entries<double> read(const std::string& path) {
  const auto matrix = wherry::sparse::matrix_market::Reader(path).coo<double>();
  if (matrix.values.empty()) throw std::runtime_error(path + " has no entries");
  Entries<double> entries;
  for (std::size_t e = 0; e < matrix.values.size(); ++e)
    entries[{matrix.columns[e], matrix.rows[e]}] += matrix.values[e];
  return entries;
}

/// A network of the public matrix's size, whose links mostly join near neighbours.
Entries<double> generate(const std::string& matrix) {
  const std::map<std::string, std::pair<int, std::size_t>> sizes{{"gri30_0", {54, 2560}},
                                                                 {"isooctane_0", {144, 6135}},
                                                                 {"1138_bus", {1138, 4054}},
                                                                 {"add20", {2395, 17319}}};
  const auto [n, count] = sizes.at(matrix);
  const double reach = 2.0 * static_cast<double>(count) / n;
  Entries<double> entries;
  for (int i = 0; i < n; ++i) entries[{i, i}] = 1;
  for (std::uint64_t key = 0; entries.size() < count; key += 3) {
    const auto i = static_cast<int>(scatter(key) * n);
    const int j = (i + 1 + static_cast<int>(scatter(key + 1) * std::min(reach, n - 1.0))) % n;
    const double conductance = scatter(key + 2);
    for (const auto& [from, to] : {std::pair(i, j), std::pair(j, i)}) {
      entries[{from, to}] -= conductance;
      entries[{from, from}] += conductance;
    }
  }
  return entries;
}

}  // namespace

template <class T>
ByRows<T>::ByRows(const Workload<T>& work, std::int64_t systems)
    : starts(work.n + 1), columns(work.entries()), values(systems * work.entries()) {
  for (const int row : work.rows) ++starts[row + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> next = starts;
  std::vector<int> place(work.entries());
  for (int j = 0; j < work.n; ++j) {
    for (int e = work.starts[j]; e < work.starts[j + 1]; ++e)
      columns[place[e] = next[work.rows[e]]++] = j;
  }
  for (std::int64_t k = 0; k < systems; ++k) {
    for (std::int64_t e = 0; e < work.entries(); ++e)
      values[k * work.entries() + place[e]] = work.values_of(k)[e];
  }
}
template struct ByRows<double>;
template struct ByRows<Complex>;

double scatter(std::uint64_t key) {
  for (int round = 0; round < 3; ++round) {
    key = (key + 1) * 0x9e3779b97f4a7c15U;
    key ^= key >> 29;
  }
  return static_cast<double>(key >> 11) / static_cast<double>(std::uint64_t{1} << 53);
}

Workload<Complex> mzi_chain(int stages, std::int64_t batch) {
  const photonics::Circuit circuit = photonics::chain(stages);
  const photonics::Matrix matrix = circuit.system();
  Entries<photonics::Coefficient> entries;
  for (std::size_t e = 0; e < matrix.values.size(); ++e)
    entries[{matrix.columns[e], matrix.rows[e]}] = matrix.values[e];
  const double spacing = 0.1 / static_cast<double>(batch);
  auto work = compressed<Complex>(
      "mzi_" + std::to_string(stages), entries, batch,
      [&](const photonics::Coefficient& value, std::int64_t k, std::int64_t /*number*/) {
        return value.at(1.5 + spacing * static_cast<double>(k));
      });
  work.rhs = static_cast<int>(circuit.outside.size());
  work.b.resize(static_cast<std::size_t>(work.n) * work.rhs);
  for (int r = 0; r < work.rhs; ++r) work.b[circuit.outside[r] * work.rhs + r] = 1;
  return work;
}

Workload<double> perturbed(const std::string& matrix, std::int64_t batch) {
  const char* const folder = std::getenv("WHERRY_MATRICES");
  auto work = compressed<double>(
      folder != nullptr ? matrix : "generated like " + matrix,
      folder != nullptr ? read(folder + ("/" + matrix) + ".mtx") : generate(matrix), batch,
      [](double value, std::int64_t /*k*/, std::int64_t number) {
        return value * (0.99 + 0.02 * scatter(number));
      });
  work.b.assign(work.n, 1.0);
  return work;
}

}  // namespace perf
