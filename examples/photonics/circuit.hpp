#pragma once

// A photonic circuit as the linear system (I - C S) X = E. S holds the components' S-parameters,
// C joins their ports, and E picks the outside ones. Lengths are in µm.

#include <array>
#include <cmath>
#include <complex>
#include <vector>

namespace photonics {

using Complex = std::complex<double>;
inline constexpr double pi = 3.14159265358979323846;

/// The phase that light gains in each µm of waveguide.
constexpr double wavenumber(double wavelength) {
  return 2 * pi * (2.34 - (wavelength - 1.55) * (3.4 - 2.34) / 1.55) / wavelength;
}

/// A number that depends on the wavelength as a waveguide of some length does.
struct Coefficient {
  double re;
  double im;
  double length;

  Complex at(double wavelength) const {
    return Complex(re, im) * std::polar(1.0, wavenumber(wavelength) * length);
  }
};

struct Matrix {
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<Coefficient> values;

  void add(int row, int column, Coefficient value) {
    rows.push_back(row);
    columns.push_back(column);
    values.push_back(value);
  }
};

class Circuit {
 public:
  using Pair = std::array<int, 2>;
  struct Sides {
    Pair in;
    Pair out;
  };

  Pair waveguide(double length) {
    const Pair ends = two_ports();
    link(ends[0], ends[1], {1, 0, length});
    return ends;
  }

  Sides coupler() {
    const Sides sides{two_ports(), two_ports()};
    for (const int side : {0, 1}) {
      link(sides.in[side], sides.out[side], {std::sqrt(0.5), 0, 0});
      link(sides.in[side], sides.out[1 - side], {0, std::sqrt(0.5), 0});
    }
    return sides;
  }

  void join(int a, int b) {
    partners_[a] = b;
    partners_[b] = a;
  }

  int ports() const { return static_cast<int>(partners_.size()); }
  const Matrix& scattering() const { return scattering_; }

  /// I - C S
  Matrix system() const {
    Matrix matrix;
    for (int port = 0; port < ports(); ++port) matrix.add(port, port, {1, 0, 0});
    for (std::size_t k = 0; k < scattering_.rows.size(); ++k) {
      const auto [re, im, length] = scattering_.values[k];
      const int partner = partners_[scattering_.rows[k]];
      if (partner >= 0) matrix.add(partner, scattering_.columns[k], {-re, -im, length});
    }
    return matrix;
  }

  /// The inputs, and then the outputs.
  std::vector<int> outside;

 private:
  Pair two_ports() {
    partners_.resize(partners_.size() + 2, -1);
    return {ports() - 2, ports() - 1};
  }

  void link(int a, int b, Coefficient value) {
    scattering_.add(a, b, value);
    scattering_.add(b, a, value);
  }

  Matrix scattering_;
  std::vector<int> partners_;
};

/// Mach-Zehnder interferometers, joined crosswise.
inline Circuit chain(int stages, std::array<double, 2> arms = {0, 50}) {
  Circuit circuit;
  Circuit::Sides ends{};
  for (int stage = 0; stage < stages; ++stage) {
    const Circuit::Sides splitter = circuit.coupler();
    const Circuit::Sides combiner = circuit.coupler();
    for (const int side : {0, 1}) {
      const Circuit::Pair arm = circuit.waveguide(arms[side]);
      circuit.join(splitter.out[side], arm[0]);
      circuit.join(arm[1], combiner.in[side]);
      if (stage > 0) circuit.join(ends.out[1 - side], splitter.in[side]);
    }
    ends = {stage == 0 ? splitter.in : ends.in, combiner.out};
  }
  circuit.outside = {ends.in[0], ends.in[1], ends.out[0], ends.out[1]};
  return circuit;
}

/// An all-pass ring.
inline Circuit ring(double length) {
  Circuit circuit;
  const Circuit::Sides coupler = circuit.coupler();
  const Circuit::Pair loop = circuit.waveguide(length);
  circuit.join(coupler.out[1], loop[0]);
  circuit.join(loop[1], coupler.in[1]);
  circuit.outside = {coupler.in[0], coupler.out[0]};
  return circuit;
}

}  // namespace photonics
