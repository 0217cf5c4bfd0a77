// The reference's examples for <wherry/kokkos.hpp>. Doxygen shows what lies between two markers.
// An example with a KOKKOS_LAMBDA is a free function, since nvcc allows none in a test's body.

#include <gtest/gtest.h>

#include <Kokkos_Random.hpp>
#include <wherry/kokkos.hpp>

//! [kk]
namespace kk = wherry::kokkos;
//! [kk]

namespace {

void view_example() {
  //! [View]
  const kk::View<double*> x("x", 100);
  x(0) = 1;  // The host may index it, even if the default space is a GPU.
  kk::parallel_for(
      "add", x.size(), KOKKOS_LAMBDA(std::int64_t i) { x(i) += 2; });
  const double first = x(0);  // 3, with no mirror and no deep_copy
  //! [View]
  EXPECT_EQ(first, 3);

  //! [parallel_reduce]
  double total = 0;
  kk::parallel_reduce(
      "sum", x.size(), KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += x(i); }, total);
  //! [parallel_reduce]
  EXPECT_EQ(total, 201);

  //! [parallel_scan]
  const kk::View<double*> sums("sums", x.size());
  kk::parallel_scan(
      "running sum", x.size(), KOKKOS_LAMBDA(std::int64_t i, double& sum, bool is_final) {
        sum += x(i);
        if (is_final) sums(i) = sum;
      });
  kk::fence();
  //! [parallel_scan]
  EXPECT_EQ(sums(99), 201);
}
TEST(ReferenceKokkos, View) { view_example(); }

TEST(ReferenceKokkos, Traits) {
  //! [is_view]
  static_assert(kk::is_view<kk::View<double*>>::value);
  static_assert(kk::is_view_v<Kokkos::View<double*>>);
  //! [is_view]
  //! [is_dual_view]
  static_assert(kk::is_dual_view<kk::DualView<double*>>::value);
  static_assert(!kk::is_dual_view_v<kk::View<double*>>);
  //! [is_dual_view]
}

TEST(ReferenceKokkos, SubviewAndDeepCopy) {
  //! [subview]
  const kk::View<double**> grid("grid", 4, 5);
  const auto row = kk::subview(grid, 0, kk::ALL);
  const unsigned dimensions = kk::rank(row);  // 1
  //! [subview]
  EXPECT_EQ(dimensions, 1U);

  //! [deep_copy]
  const kk::View<double**, kk::LayoutLeft> left("left", 4, 5);
  const kk::View<double**, kk::LayoutRight, kk::HostSpace> right("right", 4, 5);
  kk::deep_copy(left, 1.5);    // fills left
  kk::deep_copy(right, left);  // the layout and the memory space may both differ
  //! [deep_copy]
  EXPECT_EQ(right(3, 4), 1.5);
}

TEST(ReferenceKokkos, Mirrors) {
  const kk::View<double*> x("x", 3);
  //! [create_mirror_view]
  const auto host = kk::create_mirror_view(x);  // x itself, if x is in host memory
  host(0) = 7;
  kk::deep_copy(x, host);
  //! [create_mirror_view]

  //! [create_mirror]
  const auto backup = kk::create_mirror(x);  // always a new allocation
  kk::deep_copy(backup, x);
  //! [create_mirror]
  EXPECT_EQ(backup(0), 7);

  //! [create_mirror_view_and_copy]
  const auto on_host = kk::create_mirror_view_and_copy(kk::HostSpace{}, x);
  //! [create_mirror_view_and_copy]
  EXPECT_EQ(on_host(0), 7);
}

TEST(ReferenceKokkos, Resize) {
  //! [resize]
  kk::View<double*> x("x", 2);
  x(0) = 7;
  kk::resize(x, 3);  // x is now {7, 0, 0}
  //! [resize]
  EXPECT_EQ(x(0), 7);

  //! [realloc]
  kk::realloc(x, 4);  // x is now {0, 0, 0, 0}
  //! [realloc]
  EXPECT_EQ(x.size(), 4U);
  EXPECT_EQ(x(0), 0);
}

TEST(ReferenceKokkos, DualView) {
  //! [DualView]
  kk::DualView<double*> x("x", 3);
  x.view_host()(0) = 7;
  x.modify_host();
  x.sync_device();  // x.view_device() now has the 7 too
  //! [DualView]
  EXPECT_EQ(x.view_device()(0), 7);
}

void local_deep_copy_example() {
  //! [local_deep_copy]
  const kk::View<double**> grid("grid", 4, 5);
  kk::parallel_for(
      "fill rows", 4, KOKKOS_LAMBDA(int i) {
        kk::Experimental::local_deep_copy(kk::subview(grid, i, kk::ALL), 1.0 * i);
      });
  //! [local_deep_copy]
  EXPECT_EQ(grid(3, 4), 3);
}
TEST(ReferenceKokkos, LocalDeepCopy) { local_deep_copy_example(); }

TEST(ReferenceKokkos, Sorting) {
  //! [sort]
  const kk::View<double*> x("x", 100);
  const kk::Random_XorShift64_Pool<> pool(12345);
  kk::fill_random(x, pool, 1.0);  // from 0 up to 1
  kk::sort(x);
  //! [sort]
  for (int i = 1; i < 100; ++i) EXPECT_LE(x(i - 1), x(i));

  //! [BinSort]
  using Keys = kk::View<double*>;
  const Keys keys("keys", 3);
  keys(0) = 0.9, keys(1) = 0.1, keys(2) = 0.5;
  const kk::BinOp1D<Keys> bins(10, 0.0, 1.0);  // ten bins from 0 to 1
  kk::BinSort<Keys, kk::BinOp1D<Keys>> sorter(keys, bins);
  sorter.create_permute_vector();
  sorter.sort(keys);  // keys is now {0.1, 0.5, 0.9}
  //! [BinSort]
  EXPECT_EQ(kk::create_mirror_view_and_copy(kk::HostSpace{}, keys)(0), 0.1);
}

void scatter_view_example() {
  //! [ScatterView]
  const kk::View<double*> histogram("histogram", 4);
  const auto scatter = kk::Experimental::create_scatter_view(histogram);
  kk::parallel_for(
      "count", 100, KOKKOS_LAMBDA(int i) {
        auto bins = scatter.access();
        bins(i % 4) += 1;
      });
  kk::Experimental::contribute(histogram, scatter);  // each bin now holds 25
  //! [ScatterView]
  EXPECT_EQ(kk::create_mirror_view_and_copy(kk::HostSpace{}, histogram)(3), 25);
}
TEST(ReferenceKokkos, ScatterView) { scatter_view_example(); }

TEST(ReferenceKokkos, NewerNames) {
  //! [newer_names]
  double low = kk::min(2.0, kk::numbers::pi);
  double high = kk::clamp(kk::sqrt(2.0), 0.0, 1.0);
  kk::kokkos_swap(low, high);  // low is now 1, and high is 2
  //! [newer_names]
  EXPECT_EQ(low, 1);
  EXPECT_EQ(high, 2);
}

}  // namespace
