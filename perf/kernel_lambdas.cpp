// The kernels of kernels.hpp, written as KOKKOS_LAMBDAs. On the host, nvcc calls those through a
// wrapper that cannot be inlined, so the figures depend on the compiler that the context names.

#include "kernels.hpp"

namespace perf {

/// nvcc wants each lambda in a public function that has a name and a stated return type.
struct Lambdas {
  template <class Input, class Output, class Launcher, class View>
  static void triad(const Launcher& launcher, const View& a_view, const View& b_view,
                    const View& c_view) {
    const Output a = a_view;
    const Input b = b_view;
    const Input c = c_view;
    launcher.each(
        "triad", a_view.size(), KOKKOS_LAMBDA(std::int64_t i) { a(i) = b(i) + 3 * c(i); });
  }

  template <class Input, class Launcher, class View>
  static void dot(const Launcher& launcher, const View& x_view, const View& y_view,
                  double& result) {
    const Input x = x_view;
    const Input y = y_view;
    launcher.sum(
        "dot", x_view.size(), KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += x(i) * y(i); },
        result);
  }

  template <class Input, class Output, class Launcher, class View>
  static void stencil(const Launcher& launcher, const View& next_view, const View& u_view) {
    const Output next = next_view;
    const Input u = u_view;
    launcher.inside_cube(
        "stencil", u_view.extent(0), u_view.layout(),
        KOKKOS_LAMBDA(std::int64_t i, std::int64_t j, std::int64_t k) {
          next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                          u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
        });
  }
};

namespace {

// Fewer rounds on the host than the structs get, since under nvcc each takes several times as long.
const Suite suite([] { add_kernels<Lambdas>("_lambda", {21, 31, 101, 501}); });

}  // namespace
}  // namespace perf
