#include "sparse/hard_systems.hpp"

#include <algorithm>

namespace {

class HardSystemMaker {
  using Number = std::complex<double>;

 public:
  HardSystemMaker(std::mt19937_64& random, bool is_complex, double decades)
      : random_(random), is_complex_(is_complex), decades_(decades * share()), n_(2 + below(23)) {
    system_.n = n_;
    system_.columns = below(4) == 0 ? 3 : 1;
    system_.a.resize(std::size_t(n_) * n_);
  }

  HardSystem make() {
    using Family = std::pair<const char*, void (HardSystemMaker::*)()>;
    const Family families[] = {{"sparse", &HardSystemMaker::sparse},
                               {"nearly singular", &HardSystemMaker::nearly_singular},
                               {"graded", &HardSystemMaker::graded},
                               {"floating", &HardSystemMaker::floating},
                               {"weakly grounded", &HardSystemMaker::weakly_grounded},
                               {"saddle point", &HardSystemMaker::saddle_point},
                               {"triangular", &HardSystemMaker::triangular},
                               {"growth", &HardSystemMaker::growth}};
    const Family family = families[below(std::size(families))];
    system_.family = family.first;
    system_.b.resize(std::size_t(n_) * system_.columns);
    (this->*family.second)();
    for (int c = 0; c < system_.columns && !system_.has_no_solution; ++c) fill_b(c);
    return system_;
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  double share() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }
  Number number() { return {2 * share() - 1, is_complex_ ? 2 * share() - 1 : 0}; }
  Number phase(double most) { return std::polar(1.0, is_complex_ ? most * (2 * share() - 1) : 0); }
  double tiny(double part) const { return std::pow(10.0, -decades_ * part); }
  Number& a(int i, int j) { return system_.a[i * n_ + j]; }
  Number& b(int i, int c) { return system_.b[i * system_.columns + c]; }

  /// Random, a point source, or the image of a random x, which hides a bad condition.
  void fill_b(int c) {
    const int kind = below(4);
    if (kind == 0) b(below(n_), c) = 1;
    for (int j = 0; j < n_ && kind == 1; ++j) b(j, c) = number();
    for (int j = 0; j < n_ && kind > 1; ++j) {
      const Number x = kind == 2 ? 1 : number();
      for (int i = 0; i < n_; ++i) b(i, c) += a(i, j) * x;
    }
  }

  void sparse() {
    const int shift = below(n_);
    for (int i = 0; i < n_; ++i) {
      for (int link = 0; link < 2; ++link) a(i, below(n_)) = number();
      a(i, (i + shift) % n_) = phase(3);
    }
  }

  /// Reflections on both sides of a diagonal with one small element, or with many.
  void nearly_singular() {
    const bool is_spread = below(2) == 0;
    for (int i = 0; i < n_; ++i) a(i, i) = is_spread ? tiny(i / (n_ - 1.0)) : i == 0 ? tiny(1) : 1;
    for (int side = 0; side < 4; ++side) {
      std::vector<Number> v(n_);
      double square = 0;
      for (Number& each : v) square += std::norm(each = number());
      for (int j = 0; j < n_; ++j) {
        const auto at = [&](int i) -> Number& { return side % 2 == 0 ? a(i, j) : a(j, i); };
        Number dot = 0;
        for (int i = 0; i < n_; ++i) dot += std::conj(v[i]) * at(i);
        for (int i = 0; i < n_; ++i) at(i) -= 2 / square * dot * v[i];
      }
    }
  }

  /// A Cauchy matrix, as Hilbert's is, made less extreme by its diagonal.
  void graded() {
    const double offset = 0.5 + share();
    for (int i = 0; i < n_; ++i) {
      const Number turn = phase(3);
      for (int j = 0; j < n_; ++j) a(i, j) = turn * (1 / (i + j + offset) + (i == j ? tiny(1) : 0));
    }
  }

  /// Links the nodes from `first` to `end` by conductances of many sizes, at random or in a slope.
  void connect(int first, int end) {
    const bool is_sloped = below(2) == 0;
    const auto link = [&](int i, int j) {
      const Number g = phase(0.7) * (1 + share()) * tiny(is_sloped ? 1.0 * i / n_ : share());
      a(i, i) += g;
      a(j, j) += g;
      a(i, j) -= g;
      a(j, i) -= g;
    };
    for (int i = first + 1; i < end; ++i) {
      link(i, i - 1);
      if (below(3) == 0) link(i, first + below(i - first));
    }
  }

  /// An island without ground, into which 1% more flows than out of it.
  void floating() {
    const int first = below(2) == 0 ? 0 : below(n_ - 1);
    connect(0, first);
    connect(first, n_);
    if (first > 0) a(0, 0) += 1;
    for (int c = 0; c < system_.columns; ++c) {
      for (int i = 0; i < first; ++i) b(i, c) = number();
      b(first + below(n_ - first), c) += 1;
      b(first + below(n_ - first), c) -= 0.99;
    }
    system_.has_no_solution = true;
  }

  void weakly_grounded() {
    connect(0, n_);
    const int node = below(n_);
    a(node, node) += tiny(share());
  }

  /// Its constraints may be nearly dependent.
  void saddle_point() {
    const int free = n_ - std::max(1, n_ / 3);
    for (int i = 0; i < free; ++i) {
      a(i, i) = 2 + share();
      if (i > 0) a(i, i - 1) = a(i - 1, i) = number();
    }
    for (int i = free; i < n_; ++i) {
      a(i, i - free) = a(i, below(free)) = number() + 1.5;
      for (int j = 0; j < free; ++j) {
        if (i == n_ - 1 && i > free) a(i, j) = a(free, j) + a(i, j) * tiny(0.5);
        a(j, i) = std::conj(a(i, j));
      }
    }
  }

  /// No pivot is small, yet the inverse grows from row to row.
  void triangular() {
    const double gain = 1 / tiny(1.0 / n_);
    const bool is_upper = below(2) == 0;
    const int reach = below(2) == 0 ? 1 : n_;
    for (int i = 0; i < n_; ++i) {
      a(i, i) = phase(3);
      for (int j = std::max(0, i - reach); j < i; ++j)
        (is_upper ? a(j, i) : a(i, j)) = -std::min(gain, 10.0) * (0.9 + share() / 5) * phase(0.2);
    }
  }

  /// Wilkinson's matrix with multipliers that a threshold lets pass.
  void growth() {
    const double diagonal = std::max(tiny(0.2), 0.002);
    for (int i = 0; i < n_; ++i) {
      if (i > 0) a(i, i - 1) = -phase(1);
      a(i, i) = diagonal;
      a(i, n_ - 1) = 1 + share();
    }
  }

  std::mt19937_64& random_;
  bool is_complex_;
  double decades_;
  int n_;
  HardSystem system_;
};

}  // namespace

HardSystem make_hard_system(std::mt19937_64& random, bool is_complex, double decades) {
  return HardSystemMaker(random, is_complex, decades).make();
}
