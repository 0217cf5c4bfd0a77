// The reference's examples for maps and SoA. Doxygen shows what lies between two markers.

#include <gtest/gtest.h>

#include <wherry/wherry.hpp>

namespace {

//! [AddSub]
struct AddSub {
  KOKKOS_FUNCTION std::tuple<int, int> operator()(int x, int y) const { return {x + y, x - y}; }
};
//! [AddSub]

TEST(Reference, Map) {
  //! [map]
  const std::vector<int> x{10, 20, 30};
  auto [sum, difference] = wherry::map("addsub", AddSub{}, x, 2);
  // sum is an Array of {12, 22, 32}, and difference is an Array of {8, 18, 28}.
  //! [map]
  EXPECT_EQ(sum.get()(2), 32);
  EXPECT_EQ(difference.get()(0), 8);
}

TEST(Reference, MapInto) {
  //! [map_into]
  const std::vector<int> x{10, 20, 30};
  std::vector<int> sum(3);
  std::vector<int> difference(3);
  wherry::map_into("addsub", std::tie(sum, difference), AddSub{}, x, 2);
  // sum is now {12, 22, 32}, and difference is {8, 18, 28}.
  //! [map_into]
  EXPECT_EQ(sum, (std::vector{12, 22, 32}));
  EXPECT_EQ(difference, (std::vector{8, 18, 28}));
}

//! [Square]
struct Square {
  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t i) const { return i * i; }
};
//! [Square]

TEST(Reference, MapReduce) {
  //! [map_reduce]
  std::int64_t total = 0;
  wherry::map_reduce("squares", std::tuple{Kokkos::Sum<std::int64_t>(total)}, Square{},
                     wherry::indices(4));
  // total is now 0 + 1 + 4 + 9.
  //! [map_reduce]
  EXPECT_EQ(total, 14);
}

//! [Particle]
struct Particle {
  double position;
  float velocity;
};
//! [Particle]

//! [Push]
struct Push {
  wherry::InOut<wherry::SoA<double, float>> particles;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    auto [position, velocity] = particles(i);  // a Row, so these are references
    position += velocity;
  }
};
//! [Push]

TEST(Reference, SoA) {
  //! [SoA]
  const wherry::SoA<double, float> particles("particles", 100);  // positions and velocities
  wherry::deep_copy(particles.column<1>(), 0.5F);
  wherry::parallel_for("push", particles.size(), Push{particles});
  const auto positions = particles.column<0>().get();  // copies only this column to the host
  //! [SoA]
  EXPECT_EQ(positions(99), 0.5);
}

TEST(Reference, SoAGuard) {
  //! [SoAGuard]
  const wherry::SoA<double, float> particles("particles", 100);
  const auto host = wherry::host_write(particles);
  host(0) = Particle{1.5, 2};      // writes one element of each column
  const Particle first = host(0);  // reads them back
  //! [SoAGuard]
  EXPECT_EQ(first.position, 1.5);
  EXPECT_EQ(first.velocity, 2);
}

TEST(Reference, Structs) {
  //! [to_soa]
  const std::vector<Particle> structs{{1, 2}, {3, 4}};
  const wherry::SoA<double, float> columns = wherry::to_soa("columns", structs);
  //! [to_soa]
  EXPECT_EQ(columns.column<1>().get()(1), 4);

  //! [to_structs]
  const wherry::Array<Particle*> joined = wherry::to_structs<Particle>("joined", columns);
  //! [to_structs]
  EXPECT_EQ(joined.get()(1).position, 3);
}

}  // namespace

//! [WHERRY_EXPORT_SOA]
// Defines extern "C" void addsub(int* sum, int* difference, int x, int y).
WHERRY_EXPORT_SOA(addsub, AddSub, (int, int), (int, int))
//! [WHERRY_EXPORT_SOA]

TEST(Reference, ExportSoA) {
  int sum = 0;
  int difference = 0;
  addsub(&sum, &difference, 5, 3);
  EXPECT_EQ(sum, 8);
  EXPECT_EQ(difference, 2);
}
