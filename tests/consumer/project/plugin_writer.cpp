#include <wherry/wherry.hpp>

struct Twice {
  wherry::InOut<int*> v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) *= 2; }
};

/// Calls `read` while the doubled values are only on a device, or on `emulated`.
extern "C" [[gnu::visibility("default")]] bool double_and_call(int* values, int n,
                                                               bool (*read)(const int*, int)) {
  if (wherry::default_space() != wherry::Space::cuda) {
    wherry::set_default_space(wherry::Space::emulated);
  }
  const wherry::Resident keep(wherry::inout(values, n));
  wherry::parallel_for("twice", n, Twice{wherry::inout(values, n)});
  return read(values, n);
}
