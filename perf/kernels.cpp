// The kernels of kernels.hpp, written as structs.

#include "kernels.hpp"

namespace perf {

template <class Input, class Output>
struct Triad {
  Output a;
  Input b;
  Input c;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { a(i) = b(i) + 3 * c(i); }
};

template <class Input>
struct Dot {
  Input x;
  Input y;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const { sum += x(i) * y(i); }
};

template <class Input, class Output>
struct Stencil {
  Output next;
  Input u;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                    u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
  }
};

namespace {

struct Functors {
  template <class Input, class Output, class Launcher, class View>
  static void triad(const Launcher& launcher, const View& a, const View& b, const View& c) {
    launcher.each("triad", a.size(), Triad<Input, Output>{a, b, c});
  }

  template <class Input, class Launcher, class View>
  static void dot(const Launcher& launcher, const View& x, const View& y, double& result) {
    launcher.sum("dot", x.size(), Dot<Input>{x, y}, result);
  }

  template <class Input, class Output, class Launcher, class View>
  static void stencil(const Launcher& launcher, const View& next, const View& u) {
    launcher.inside_cube("stencil", u.extent(0), u.layout(), Stencil<Input, Output>{next, u});
  }
};

const Suite suite([] { add_kernels<Functors>("", {61, 101, 101, 2001}); });

}  // namespace
}  // namespace perf
