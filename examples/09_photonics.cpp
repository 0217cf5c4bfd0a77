// Sweeps an MZI chain and a ring over wavelength, and tunes an arm by gradient descent.
// usage: 09_photonics [spectrum.csv]

#include <fstream>
#include <iostream>
#include <wherry/sparse.hpp>

#include "photonics/circuit.hpp"

namespace {

namespace sparse = wherry::sparse;
using photonics::Complex;
using photonics::wavenumber;

/// The matrix's values at each wavelength, made where the solver will run.
wherry::Array<Complex**> values_at(const photonics::Matrix& matrix,
                                   const std::vector<double>& wavelengths) {
  wherry::Array<Complex**> values("values", wavelengths.size(), matrix.values.size());
  const auto value = wherry::overwrite(values);
  const auto coefficient = wherry::in(matrix.values);
  const auto wavelength = wherry::in(wavelengths);
  wherry::parallel_for(
      "values", wherry::MDRange<2>{{0, 0}, {values.extent(0), values.extent(1)}},
      KOKKOS_LAMBDA(std::int64_t k, std::int64_t entry) {
        const photonics::Coefficient c = coefficient(entry);
        const double phase = wavenumber(wavelength(k)) * c.length;
        value(k, entry) =
            Kokkos::complex<double>(c.re, c.im) * Kokkos::complex<double>(cos(phase), sin(phase));
      });
  return values;
}

std::vector<Complex> light_into(const photonics::Circuit& circuit) {
  std::vector<Complex> b(circuit.ports());
  b[circuit.outside.front()] = 1;
  return b;
}

/// The row of S that gives the first output.
std::vector<Complex> output_row(const photonics::Circuit& circuit, double wavelength) {
  const photonics::Matrix& s = circuit.scattering();
  std::vector<Complex> row(circuit.ports());
  for (std::size_t k = 0; k < s.rows.size(); ++k) {
    if (s.rows[k] == circuit.outside[circuit.outside.size() / 2])
      row[s.columns[k]] = s.values[k].at(wavelength);
  }
  return row;
}

void require(const sparse::Report& report) {
  if (report.ok()) return;
  std::cerr << report << '\n';
  throw std::runtime_error("a circuit could not be solved");
}

/// From the first input to the first output, at each wavelength.
std::vector<Complex> sweep(const photonics::Circuit& circuit,
                           const std::vector<double>& wavelengths) {
  const photonics::Matrix matrix = circuit.system();
  const auto n = circuit.ports();
  const auto values = values_at(matrix, wavelengths);  // (batch, entries)
  const std::vector<Complex> b = light_into(circuit);  // (n), shared by the batch
  const wherry::Array<Complex**> x("x", wavelengths.size(), n);

  sparse::Solver<Complex> solver(sparse::Pattern::from_coo(n, matrix.rows, matrix.columns));
  const sparse::Report report = solver.factor_solve(values, b, x);
  require(report);

  const auto waves = x.host_read();
  std::vector<Complex> response(wavelengths.size());
  for (std::size_t k = 0; k < response.size(); ++k) {
    const std::vector<Complex> row = output_row(circuit, wavelengths[k]);
    for (int port = 0; port < n; ++port)
      response[k] += row[port] * Complex(waves(k, port).real(), waves(k, port).imag());
  }
  return response;
}

Complex chain_in_closed_form(int stages, double wavelength) {
  const Complex long_arm = std::polar(1.0, wavenumber(wavelength) * 50);
  const Complex bar = (1.0 - long_arm) / 2.0;
  const Complex cross = Complex(0, 1) * (1.0 + long_arm) / 2.0;
  std::array<Complex, 2> wave{0.0, 1.0};
  for (int stage = 0; stage < stages; ++stage)
    wave = {bar * wave[1] + cross * wave[0], cross * wave[1] - bar * wave[0]};
  return wave[0];
}

Complex ring_in_closed_form(double length, double wavelength) {
  const Complex round_trip = std::polar(1.0, wavenumber(wavelength) * length);
  return (std::sqrt(0.5) - round_trip) / (1.0 - std::sqrt(0.5) * round_trip);
}

/// Changes the long arm of one MZI until no light of 1.55 µm leaves by the bar port. Returns the
/// power that still does.
double tune_arm(double& length) {
  const photonics::Circuit circuit = photonics::chain(1, {15, length});
  photonics::Matrix matrix = circuit.system();
  const auto n = circuit.ports();
  const std::vector<Complex> b = light_into(circuit);
  const std::vector<Complex> x_bar = output_row(circuit, 1.55);
  std::vector<Complex> x(n);
  std::vector<Complex> b_bar(n);
  std::vector<Complex> values_bar(matrix.values.size());
  sparse::Solver<Complex> solver(sparse::Pattern::from_coo(n, matrix.rows, matrix.columns));

  double power = 1;
  for (int step = 0; step < 60; ++step) {
    require(solver.factor(values_at(matrix, {1.55})));
    require(solver.solve(b, x));
    require(solver.gradient(x, x_bar, values_bar, b_bar));

    Complex bar;
    Complex slope;  // of the bar amplitude with the length
    for (int port = 0; port < n; ++port) bar += x_bar[port] * x[port];
    for (std::size_t k = 0; k < values_bar.size(); ++k) {
      if (matrix.values[k].length != length) continue;
      slope += values_bar[k] * Complex(0, wavenumber(1.55)) * matrix.values[k].at(1.55);
    }
    power = std::norm(bar);
    length -= 0.01 * 2 * (std::conj(bar) * slope).real();
    matrix = photonics::chain(1, {15, length}).system();
  }
  return power;
}

bool run(const char* file) {
  constexpr int points = 1001;
  std::vector<double> wavelengths(points);
  for (int k = 0; k < points; ++k) wavelengths[k] = 1.5 + 0.1 * k / (points - 1);
  const std::vector<Complex> chain = sweep(photonics::chain(10), wavelengths);
  const std::vector<Complex> ring = sweep(photonics::ring(30), wavelengths);

  std::ofstream csv(file);
  csv << "wavelength_um,chain_power,ring_phase_rad\n";
  double miss = std::abs(sweep(photonics::chain(1, {15, 25}), {1.55})[0] -
                         Complex(-0.280728406854, 0.103970385117));
  for (int k = 0; k < points; ++k) {
    csv << wavelengths[k] << ',' << std::norm(chain[k]) << ',' << std::arg(ring[k]) << '\n';
    miss = std::max({miss, std::abs(chain[k] - chain_in_closed_form(10, wavelengths[k])),
                     std::abs(ring[k] - ring_in_closed_form(30, wavelengths[k]))});
  }
  if (!csv.flush()) throw std::runtime_error(std::string("cannot write ") + file);
  std::cout << "wrote " << file << ", within " << miss << " of the closed forms\n";

  double length = 25;
  const double power = tune_arm(length);
  std::cout << "an arm of " << length << " µm leaves a bar power of " << power << '\n';
  return miss < 1e-12 && power < 1e-20;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return run(argc > 1 ? argv[1] : "spectrum.csv") ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
