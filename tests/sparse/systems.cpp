#include "sparse/systems.hpp"

#include <map>

Places full(int n) {
  Places places{n, {}, {}};
  for (int k = 0; k < n * n; ++k) places.add(k / n, k % n);
  return places;
}

Places network(int n, int core) {
  std::mt19937 random(n);
  const int loose = std::min(5, n - core);
  std::vector<std::pair<int, int>> all;
  for (int i = 0; i < n; ++i) {
    all.emplace_back(i, i);
    for (int link = 0; link < 2; ++link) {
      const int j = std::min<int>(n - 1, i + 1 + static_cast<int>(random() % 6));
      all.emplace_back(i, j);
      if (i >= loose) all.emplace_back(j, i);
    }
    for (int j = n - core; i >= n - core && j < n; ++j) all.emplace_back(i, j);
  }
  std::shuffle(all.begin(), all.end(), random);
  Places places{n, {}, {}};
  for (const auto& [i, j] : all) places.add(i, j);
  return places;
}

template <class T>
Systems<T>::Systems(Places pattern, Index members, Index columns)
    : places(std::move(pattern)),
      batch(members),
      rhs(columns),
      values(batch * places.entries()),
      b(batch * places.n * rhs),
      x(b.size()) {
  using Real = decltype(std::abs(T{}));
  std::mt19937 random(7);
  std::uniform_real_distribution<Real> part(-1, 1);
  const auto draw = [&] {
    if constexpr (std::is_floating_point_v<T>) {
      return part(random);
    } else {
      return T{part(random), part(random)};
    }
  };
  std::vector<Real> weights(places.n);
  for (const int i : places.rows) weights[i] += 2;
  const auto scale = [](Index i) { return static_cast<Real>(1 << (i % 4)); };
  for (std::size_t k = 0; k < values.size(); ++k) {
    const int i = places.rows[k % places.entries()];
    values[k] = (draw() + (i == places.columns[k % places.entries()] ? weights[i] : 0)) * scale(i);
  }
  for (std::size_t k = 0; k < b.size(); ++k) b[k] = draw() * scale(k / rhs % places.n);
}

template <class T>
double Systems<T>::backward_error(Index k, Op op) const {
  std::map<std::pair<int, int>, Complex> matrix;
  for (Index e = 0; e < places.entries(); ++e) {
    const Complex value = values[k * places.entries() + e];
    const std::pair place(places.rows[e], places.columns[e]);
    matrix[op == Op::none ? place : std::pair(place.second, place.first)] +=
        op == Op::adjoint ? std::conj(value) : value;
  }
  double worst = 0;
  for (Index r = 0; r < rhs; ++r) {
    const auto at = [&](const std::vector<T>& data, int i) {
      return Complex(data[(k * places.n + i) * rhs + r]);
    };
    std::vector<Complex> products(places.n);
    Reals norms(places.n);
    double x_norm = 0;
    for (const auto& [place, value] : matrix) {
      products[place.first] += value * at(x, place.second);
      norms[place.first] += std::abs(value);
      x_norm = std::max(x_norm, std::abs(at(x, place.second)));
    }
    for (int i = 0; i < places.n; ++i) {
      const double error =
          std::abs(at(b, i) - products[i]) / (norms[i] * x_norm + std::abs(at(b, i)));
      if (std::isnan(error)) return error;
      worst = std::max(worst, error);
    }
  }
  return worst;
}

template <class T>
testing::AssertionResult Systems<T>::are_solved(const Report& report, Op op) const {
  if (!report.ok() || report.count(Status::solved) != batch)
    return testing::AssertionFailure() << report;
  for (Index k = 0; k < batch; ++k) {
    const double error = backward_error(k, op);
    if (error <= tolerance && report.backward_error(k) <= tolerance) continue;
    return testing::AssertionFailure() << "system " << k << " has the error " << error
                                       << ", reported as " << report.backward_error(k);
  }
  return testing::AssertionSuccess();
}

template <class T>
double Systems<T>::distance(const std::vector<T>& other) const {
  double worst = 0;
  for (Index k = 0; k < batch; ++k) {
    double size = 0;
    double miss = 0;
    for (Index i = k * places.n * rhs; i < (k + 1) * places.n * rhs; ++i) {
      if (std::isnan(std::abs(x[i] - other[i]))) return not_a_number;
      size = std::max<double>(size, std::abs(other[i]));
      miss = std::max<double>(miss, std::abs(x[i] - other[i]));
    }
    worst = std::max(worst, miss / size);
  }
  return worst;
}

template struct Systems<float>;
template struct Systems<double>;
template struct Systems<std::complex<float>>;
template struct Systems<Complex>;

testing::AssertionResult near(const Reals& found, const Reals& wanted, double tolerance) {
  const auto agree = [&](double a, double b) {
    return std::isnan(b) ? std::isnan(a)
                         : std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
  };
  if (std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), agree))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << testing::PrintToString(found) << " is not " << testing::PrintToString(wanted);
}
