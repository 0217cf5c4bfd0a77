// Seeded hard systems against a reference in higher precision. VERDICT_SYSTEMS sets their number
// for each type and space, and VERDICT_SEED the first seed.

#include <cstdlib>
#include <map>

#include "sparse/hard_systems.hpp"
#include "sparse/meshes.hpp"
#include "sparse/reference.hpp"

namespace {

TEST_ON_EACH_SPACE(SparseVerdict);

enum class Way { fused, stored, adjoint, alone, iterative };

/// A system as the solver gets it: shuffled, and with its rows and unknowns in other units.
template <class T>
class Disguised {
 public:
  /// `bits` is the largest exponent of a unit.
  Disguised(const HardSystem& system, std::mt19937_64& random, int bits)
      : system_(system), rows_(counting(system.n)), columns_(rows_) {
    const auto unit = [&] { return std::ldexp(1.0, int(random() % (2 * bits + 1)) - bits); };
    for (int i = 0; i < system.n; ++i) {
      row_units_.push_back(unit());
      units_.push_back(unit());
    }
    if (bits > 0) std::shuffle(rows_.begin(), rows_.end(), random);
    if (bits > 0) std::shuffle(columns_.begin(), columns_.end(), random);
  }

  struct Answer {
    Status status;
    double error;  // in natural units
    double error_as_given;
    double estimate;
    bool has_fault;
  };

  /// It is second in a batch, so that it has to do with pivots that were chosen for other values.
  Answer solve(Space space, Way way, std::mt19937_64& random, const std::vector<Complex>& exact) {
    const int n = system_.n;
    const Index rhs = system_.columns;
    Places places{n, {}, {}};
    std::vector<T> values;
    for (int at = 0; at < n * n; ++at) {
      const auto [i, j] = std::div(at, n);
      if (system_.a[at] == 0.0) continue;
      const Complex value = system_.a[at] * row_units_[i] / units_[j];
      way == Way::adjoint ? places.add(columns_[j], rows_[i]) : places.add(rows_[i], columns_[j]);
      values.push_back(narrowed(way == Way::adjoint ? std::conj(value) : value));
    }
    values.resize(2 * values.size());
    for (Index e = 0; e < places.entries(); ++e) {
      values[places.entries() + e] = values[e];
      values[e] *= narrowed(1 + static_cast<double>(random() % 1000) / 100);
    }
    std::vector<T> b(n * rhs);
    for (Index at = 0; at < n * rhs; ++at)
      b[rows_[at / rhs] * rhs + at % rhs] = narrowed(system_.b[at] * row_units_[at / rhs]);

    wherry::sparse::Options options;
    options.method = way == Way::alone       ? method_for_one_system(space)
                     : way == Way::iterative ? Method::iterative
                                             : Method::batched;
    options.max_iterations = 300;
    options.estimate_error = random() % 2 == 0;
    Solver<T> solver(places.pattern(), options);
    std::vector<T> x(2 * b.size());
    const auto given = wherry::in(values.data(), 2, places.entries());
    const auto b_in = wherry::in(b.data(), 1, n, rhs);
    const auto x_out = wherry::inout(x.data(), 2, n, rhs);
    const bool stores = way == Way::stored || way == Way::adjoint;
    if (stores) static_cast<void>(solver.factor(space, given));
    const Report report =
        stores ? solver.solve(space, b_in, x_out, way == Way::adjoint ? Op::adjoint : Op::none)
               : solver.factor_solve(space, given, b_in, x_out,
                                     Ints{way == Way::iterative ? 0 : 1, 1});
    return {report.status(1), error_of(&x[b.size()], exact, Reals(n, 1)),
            error_of(&x[b.size()], exact, units_),
            options.estimate_error ? report.forward_error(1) : not_a_number,
            report.fault(1).has_value()};
  }

  static T narrowed(Complex value) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(value.real());
    } else {
      return static_cast<T>(value);
    }
  }

 private:
  double error_of(const T* x, const std::vector<Complex>& exact, const Reals& weights) const {
    double worst = 0;
    for (int c = 0; c < system_.columns; ++c) {
      double size = 0;
      double miss = 0;
      for (int j = 0; j < system_.n; ++j) {
        const Complex wanted = exact[j * system_.columns + c];
        const Complex found = Complex(x[columns_[j] * system_.columns + c]) / units_[j];
        if (!std::isfinite(std::abs(found - wanted))) return HUGE_VAL;
        size = std::max(size, std::abs(wanted) * weights[j]);
        miss = std::max(miss, std::abs(found - wanted) * weights[j]);
      }
      if (miss > 0) worst = std::max(worst, miss / size);
    }
    return worst;
  }

  const HardSystem& system_;
  Ints rows_;
  Ints columns_;
  Reals row_units_;
  Reals units_;
};

template <class T>
class Judge {
  using Real = decltype(std::abs(T{}));
  static constexpr bool is_single = sizeof(Real) == 4;

 public:
  explicit Judge(Space space) : space_(space) {}

  void try_system(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    HardSystem system = make_hard_system(random, !std::is_same_v<T, Real>, is_single ? 10 : 20);
    for (auto* list : {&system.a, &system.b}) {
      for (Complex& each : *list) {
        const volatile Real parts[] = {Real(each.real()), Real(each.imag())};
        each = {parts[0], parts[1]};
      }
    }
    const ReferenceSolution exact = solve_precisely(system.n, system.a, system.b);
    const bool iterates = wherry::detail::config::has_kokkos_kernels && random() % 8 == 0;
    const Way way = iterates ? Way::iterative : static_cast<Way>(random() % 4);
    const int bits = random() % 2 == 0 ? 6 : is_single ? 16 : 30;

    bool is_solved[2] = {};
    for (const int turn : {0, 1}) {
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << ", " << system.family << ", columns " << system.columns
                   << ", n " << system.n << ", way " << int(way) << ", bits " << turn * bits
                   << ", condition " << exact.condition);
      const auto answer =
          Disguised<T>(system, random, turn * bits).solve(space_, way, random, exact.x);
      is_solved[turn] = answer.status == Status::solved;
      if (is_solved[turn]) {
        check_solved(system, exact, answer, iterates, turn * bits);
      } else if (!iterates) {
        EXPECT_TRUE(system.has_no_solution || exact.condition > (is_single ? 1e6 : 1e10))
            << answer.status;
        EXPECT_TRUE(answer.has_fault) << answer.status;
      }
      ++counts_[is_solved[turn] ? "solved" : "refused"];
    }
    if (!iterates && is_solved[0] != is_solved[1]) ++counts_["changed by units"];
  }

  void check_totals(int systems) {
    for (const auto& [name, count] : counts_) std::cout << "  " << name << ": " << count << '\n';
    std::cout << "  the largest error of a solved x: " << largest_error_ << '\n';
    EXPECT_GT(counts_["solved"], systems);
    EXPECT_GT(counts_["refused"], systems / 5);
    EXPECT_LE(counts_["changed by units"], 2 + systems / 100);
    EXPECT_LE(counts_["underestimated tenfold"], 2 + counts_["estimated"] / 100);
  }

 private:
  void check_solved(const HardSystem& system, const ReferenceSolution& exact,
                    const typename Disguised<T>::Answer& answer, bool iterates, int bits) {
    EXPECT_FALSE(system.has_no_solution);
    // Iteration takes any one solution of a floating network.
    if (iterates && is_floating(system)) return;
    // The reference's own noise shows in an unknown with huge units.
    const double noise = exact.condition * 1e-31;
    if (noise > 1e-3) return;
    if (!iterates || bits == 0) {
      EXPECT_LE(answer.error, 1e-2);
      largest_error_ = std::max(largest_error_, answer.error);
    }
    if (answer.error_as_given < std::ldexp(noise, 2 * bits)) return;
    EXPECT_LE(answer.error_as_given, 1e-2);
    if (std::isnan(answer.estimate)) return;
    ++counts_["estimated"];
    counts_["underestimated tenfold"] += answer.error_as_given > 10 * answer.estimate ? 1 : 0;
  }

  static bool is_floating(const HardSystem& system) {
    for (int i = 0; i < system.n; ++i) {
      Complex sum = 0;
      double norm = 0;
      for (int j = 0; j < system.n; ++j) {
        sum += system.a[i * system.n + j];
        norm += std::abs(system.a[i * system.n + j]);
      }
      if (std::abs(sum) > 5 * std::numeric_limits<Real>::epsilon() * norm) return false;
    }
    return true;
  }

  Space space_;
  std::map<std::string, int> counts_;
  double largest_error_ = 0;
};

template <class T>
void judge_many(Space space) {
  const auto setting = [](const char* name, int otherwise) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : otherwise;
  };
  const int systems = setting("VERDICT_SYSTEMS", 300);
  const std::uint64_t first = setting("VERDICT_SEED", 1'000'000 * static_cast<int>(space));
  Judge<T> judge(space);
  for (int k = 0; k < systems; ++k) judge.try_system(first + k);
  judge.check_totals(systems);
}

TEST_P(SparseVerdict, Float) { judge_many<float>(space()); }
TEST_P(SparseVerdict, Double) { judge_many<double>(space()); }
TEST_P(SparseVerdict, ComplexFloat) { judge_many<std::complex<float>>(space()); }
TEST_P(SparseVerdict, ComplexDouble) { judge_many<Complex>(space()); }

}  // namespace
