// Parts of one array are current on different sides, and an existing code's vector is tracked.

#include <iostream>
#include <vector>
#include <wherry/wherry.hpp>

struct Advance {
  wherry::In<double*> rates;
  wherry::InOut<double***> field;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    field(i, j, k) += rates(k);
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int n = 32;
  const wherry::MDRange<3> everywhere{{0, 0, 0}, {n, n, n}};
  const std::vector<double> rates(n, 0.5);

  const wherry::Array<double***> field("field", n, n, n);
  const auto face = wherry::subview(field, Kokkos::ALL, Kokkos::ALL, 0);
  wherry::Resident keep(rates);  // uploaded once
  for (int step = 0; step < 10; ++step) {
    wherry::parallel_for("advance", everywhere, Advance{rates, field});
    const auto host = face.host_write();  // only the face moves
    host(0, 0) *= 2;
  }
  keep.release();

  wherry::report(std::cout);
  return face.get()(0, 0) == 1023 && face.get()(1, 1) == 5 ? 0 : 1;
}
