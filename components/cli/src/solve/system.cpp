#include "solve/system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "matrix_market/format.hpp"

namespace wherry::cli {
namespace {

using detail::matrix_market::shape_text;

template <class T>
void require_finite(const std::string& path, std::int64_t row, std::int64_t column, T value) {
  if (std::isfinite(std::real(value)) && std::isfinite(std::imag(value))) return;
  throw FileError(path, 0,
                  "the entry in row " + std::to_string(row + 1) + " and column " +
                      std::to_string(column + 1) + " is NaN or Inf, so nothing can be solved.");
}

/// Linux would grant the memory, and end the program without a word once it is used.
void require_memory(std::int64_t batch, double bytes_each) {
  const std::int64_t memory = detail::backend(detail::Side::host).capacity();
  if (static_cast<double>(batch) * bytes_each <= static_cast<double>(memory)) return;
  throw OutOfMemory("not enough memory for --batch " + std::to_string(batch) +
                    ": each copy takes " +
                    detail::byte_count(static_cast<std::int64_t>(bytes_each)) +
                    ", and this machine has " + detail::byte_count(memory) + ".");
}

// Wide enough that no product of two doubles overflows, and that long rows round little.
long double widened(double value) { return value; }
std::complex<long double> widened(Complex value) { return value; }
long double modulus(long double value) { return std::abs(value); }
long double modulus(std::complex<long double> z) {
  return std::sqrt(z.real() * z.real() + z.imag() * z.imag());
}

}  // namespace

Inputs::Inputs(const SolveRequest& request) : a(request.matrix, request.limits) {
  const mm::Header& header = a.header();
  if (header.row_count != header.column_count || header.row_count == 0) {
    throw FileError(request.matrix, 0,
                    "the matrix is " + shape_text(header) + ", but must be square and not empty.");
  }
  if (request.b.empty()) return;

  // One column with few entries is never too long for A.
  mm::Limits limits = request.limits;
  limits.max_empty = std::max(limits.max_empty, header.row_count);
  const mm::Header& given = b.emplace(request.b, limits).header();
  if (given.row_count != header.row_count || given.column_count == 0) {
    throw FileError(request.b, 0,
                    "b is " + shape_text(given) + ", but A is " + shape_text(header) +
                        ". It needs " + detail::counted(header.row_count, "row") +
                        ", and a column for each right-hand side.");
  }
}

bool Inputs::is_complex() const {
  return a.header().field == mm::Field::complex || (b && b->header().field == mm::Field::complex);
}

template <class T>
System<T> read_system(const SolveRequest& request, Inputs& inputs) {
  System<T> system{inputs.a.coo<T>(), {}};
  const mm::Coo<T>& a = system.a;
  for (std::int64_t e = 0; e < system.entries(); ++e)
    require_finite(request.matrix, a.rows[e], a.columns[e], a.values[e]);

  const std::int64_t n = system.size();
  system.b = inputs.b ? inputs.b->dense<T>() : mm::Dense<T>{n, 1, std::vector<T>(n, T{1})};
  const std::int64_t rhs = system.b.column_count;
  for (std::int64_t i = 0; i < n; ++i) {
    for (std::int64_t r = 0; r < rhs; ++r)
      require_finite(request.b, i, r, system.b.values[i * rhs + r]);
  }
  return system;
}

template <class T>
void add_copies(System<T>& system, std::int64_t batch) {
  mm::Coo<T>& a = system.a;
  const std::int64_t entries = system.entries();
  require_memory(batch, static_cast<double>((entries + system.b.values.size()) * sizeof(T)));
  a.values.resize(batch * entries);
  system.batch = batch;

  std::mt19937_64 random;  // the same copies in every run
  std::uniform_real_distribution<double> near_one(0.995, 1.005);
  std::vector<double> scales(system.size());
  for (std::int64_t k = 1; k < batch; ++k) {
    for (double& scale : scales) scale = near_one(random);
    for (std::int64_t e = 0; e < entries; ++e)
      a.values[k * entries + e] = a.values[e] * (scales[a.rows[e]] * scales[a.columns[e]]);
  }
}

template <class T>
double backward_error(const System<T>& system, const std::vector<T>& x) {
  const mm::Coo<T>& a = system.a;
  const std::int64_t n = system.size();
  const std::int64_t rhs = system.b.column_count;
  std::vector<decltype(widened(T{}))> products(n);
  std::vector<long double> row_norms(n);
  const auto place_of = [&](std::int64_t e) { return std::pair(a.columns[e], a.rows[e]); };
  std::vector<std::int64_t> by_place(system.entries());
  std::iota(by_place.begin(), by_place.end(), 0);
  std::stable_sort(by_place.begin(), by_place.end(),
                   [&](std::int64_t e, std::int64_t f) { return place_of(e) < place_of(f); });
  long double worst = 0;
  for (std::int64_t column = 0; column < system.batch * rhs; ++column) {
    const std::int64_t k = column / rhs;
    const std::int64_t r = column % rhs;
    const auto unknown = [&](std::int64_t i) { return widened(x[(k * n + i) * rhs + r]); };
    long double x_norm = 0;
    for (std::int64_t i = 0; i < n; ++i) {
      if (!std::isfinite(modulus(unknown(i)))) return std::nan("");
      x_norm = std::max(x_norm, modulus(unknown(i)));
      products[i] = row_norms[i] = 0;
    }
    for (auto next = by_place.begin(); next != by_place.end();) {
      // Entries at one place add first, since those that cancel would inflate the norm.
      const std::int64_t e = *next;
      auto value = widened(T{});
      for (; next != by_place.end() && place_of(*next) == place_of(e); ++next) {
        value += widened(a.values[k * system.entries() + *next]);
      }
      products[a.rows[e]] += value * unknown(a.columns[e]);
      row_norms[a.rows[e]] += modulus(value);
    }
    for (std::int64_t i = 0; i < n; ++i) {
      const auto wanted = widened(system.b.values[i * rhs + r]);
      const long double residual = modulus(wanted - products[i]);
      if (residual == 0) continue;
      const long double error = residual / (row_norms[i] * x_norm + modulus(wanted));
      if (std::isnan(error)) return std::nan("");
      worst = std::max(worst, error);
    }
  }
  return static_cast<double>(worst);
}

template System<double> read_system(const SolveRequest&, Inputs&);
template System<Complex> read_system(const SolveRequest&, Inputs&);
template void add_copies(System<double>&, std::int64_t);
template void add_copies(System<Complex>&, std::int64_t);
template double backward_error(const System<double>&, const std::vector<double>&);
template double backward_error(const System<Complex>&, const std::vector<Complex>&);

}  // namespace wherry::cli
