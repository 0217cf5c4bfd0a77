#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Arrays);

using wherry::Array;

TEST_P(Arrays, StartAsZerosThatNeedNoUpload) {
  wherry::parallel_for(space(), "dirty the pool", 5,
                       Double<>{Array<int*>("dirty", counting(5, 1))});
  wherry::reset_transfers();
  const Array<int*> a("a", 5);
  EXPECT_EQ(memory_of(a.get()), std::vector<int>(5, 0));
  Index sum = -1;
  wherry::parallel_reduce(space(), "sum", 5, Sum{a}, sum);
  EXPECT_EQ(sum, 0);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Arrays, ManyKernelsAndTwoReadsCostOneUploadAndOneDownload) {
  const Array<double*> a("a", counting(3, 1.0));
  for (int i = 0; i < 100; ++i) wherry::parallel_for(space(), "twice", 3, Double<double>{a});
  EXPECT_EQ(a.get()(2), 3 * 0x1p100);
  EXPECT_EQ(a.get()(0), 0x1p100);
  EXPECT_EQ(moved(), Moved(24 * copies_host(), 24 * copies_host()));
}

TEST_P(Arrays, OverwriteSkipsTheUpload) {
  const Array<int*> zeros("zeros", 3);
  const Array<int*> a("a", counting(3, 1));
  wherry::parallel_for(space(), "copy", 3, Copy<>{zeros, a});
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, 0, 0}));
}

TEST_P(Arrays, FollowLaunchesFromSpaceToSpace) {
  const Array<int*> a("a", counted(DeviceView<int*>("values", 3)));
  int factor = 1;
  for (const Space other : wherry::available_spaces()) {
    wherry::parallel_for(space(), "twice", 3, Double<>{a});
    wherry::parallel_for(other, "twice", 3, Double<>{a});
    factor *= 4;
  }
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, factor, 2 * factor}));
}

TEST_P(Arrays, CopiesAreShallowAndALabelledOneIsDeep) {
  const Array<int*> a("a", counting(2, 1));
  wherry::parallel_for(space(), "twice", 2, Double<>{a});
  const Array<int*> alias = a;  // NOLINT(performance-unnecessary-copy-initialization)
  const Array<int*> copy("copy", a);
  wherry::parallel_for(space(), "twice", 2, Double<>{alias});
  EXPECT_EQ(a.get()(1), 8);
  EXPECT_EQ(copy.get()(1), 4);
  EXPECT_EQ(alias.label(), "a");
}

TEST_P(Arrays, TakeAnyRankAndLayout) {
  const auto rows = counted(DeviceView<int**>("rows", 2, 3));
  const Array<int* [3], Kokkos::LayoutLeft> columns("columns", rows);
  EXPECT_EQ(columns.extent(1), 3U);
  EXPECT_EQ(columns.size(), 6U);
  const int corner = wherry::with_views(
      space(), "corner", [](const auto&, const auto& view) { return wherry::get(view)(1, 0); },
      wherry::in(columns));
  EXPECT_EQ(corner, 3);
  EXPECT_EQ(memory_of(columns.get()), (std::vector{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(Array<double>("scalar").get()(), 0);
}

TEST_P(Arrays, AFailedLaunchLosesNothing) {
  const Array<int*> a("a", counting(3, 1));
  const auto fails = [](const auto&, const auto&) { throw std::logic_error("before any write"); };
  EXPECT_THROW(wherry::with_views(space(), "fails", fails, wherry::overwrite(a)), std::logic_error);
  wherry::parallel_for(space(), "nothing", 0, Copy<>{a, a});
  EXPECT_EQ(memory_of(a.get()), (std::vector{1, 2, 3}));
}

TEST_P(Arrays, BadSizesAreErrors) {
  EXPECT_TRUE(throws<wherry::ShapeError>([] { Array<int*>("a", -1); }, {"(-1)"}));
  const Array<char*> vast("vast", Index{1} << 55);
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      [&] { wherry::parallel_for(space(), "twice", 1, Double<char>{vast}); },
      {"\"vast\"", "36 PB"}));
  EXPECT_TRUE(throws<wherry::OutOfMemory>([&] { vast.get(); }, {"snapshot of \"vast\""}));
  const Array<int*> small("small", counting(1, 1));
  wherry::parallel_for(space(), "twice", 1, Double<>{small});
  EXPECT_EQ(small.get()(0), 2);
}

TEST(ArrayStrides, MustBeAddressable) {
  for (const std::size_t stride :
       {std::size_t{1} << 60, std::size_t{1} << 61, std::size_t{1} << 63, ~std::size_t{0}}) {
    const Kokkos::LayoutStride layout(3, stride, 4, 1);
    EXPECT_TRUE(throws<wherry::ShapeError>(
        [&] { return wherry::Array<double**, Kokkos::LayoutStride>("a", layout); }, {"strides"}));
  }
}

struct Meters {
  explicit Meters(double given) : value(given) {}
  double value;
};

TEST(Snapshots, NeedNoDefaultConstructor) {
  const std::vector<Meters> lengths{Meters(2), Meters(5)};
  EXPECT_EQ(wherry::Array<Meters*>("lengths", lengths).get()(1).value, 5);
}
