#include <Kokkos_DualView.hpp>
#include <complex>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Sources);

using Complex = Kokkos::complex<double>;

TEST_P(Sources, AVectorMovesOnlyWhereItMustAndOnlyTheWayItsAccessorSays) {
  const std::vector<int> from = counting(100, 1);
  std::vector<int> to(100);
  wherry::parallel_for(space(), "copy", 100, Copy<>{from, to});
  EXPECT_EQ(to, from);
  EXPECT_EQ(moved(), Moved(400 * copies_host(), 400 * copies_host()));
}

TEST_P(Sources, BorrowedDataMayChangeBetweenLaunches) {
  std::vector<int> v{1, 2, 3};
  const Double<> twice{v};
  wherry::parallel_for(space(), "twice", 3, twice);
  v[0] = 10;
  wherry::parallel_for(space(), "twice", 3, twice);
  EXPECT_EQ(v, (std::vector{20, 8, 12}));
}

TEST_P(Sources, ADeviceViewWorksOnEverySpace) {
  const auto v = counted(DeviceView<int*>("v", 4));
  wherry::parallel_for(space(), "twice", 4, Double<>{v});
  EXPECT_EQ(memory_of(v), (std::vector{0, 2, 4, 6}));
  const bool in_place = space() != Space::emulated && (space() == Space::cuda) == has_device;
  const auto [up, down] = moved();
  EXPECT_EQ(up + down, in_place ? 0 : 32);
}

TEST_P(Sources, ConstAndUnmanagedViewsAreReadAndNeverCopiedBack) {
  const std::vector<int> values = counting(5, 1);
  const Kokkos::View<const int*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> view(values.data(), 5);
  Index sum = 0;
  wherry::parallel_reduce(space(), "sum", 5, Sum{view}, sum);
  EXPECT_EQ(sum, 15);
  EXPECT_EQ(moved(), Moved(20 * copies_host(), 0));
}

TEST_P(Sources, PointersAndAnonymousViewsAreLocatedByAddress) {
  std::vector<int> host(3);
  const auto device = counted(DeviceView<int*>("device", 3));
  wherry::parallel_for(space(), "down", 3,
                       Copy<>{wherry::in(device.data(), 3), wherry::overwrite(host.data(), 3)});
  EXPECT_EQ(host, (std::vector{0, 1, 2}));

  const Kokkos::View<int*, Kokkos::AnonymousSpace> anonymous(device.data(), 3);
  wherry::parallel_for(space(), "twice", 3, Double<>{anonymous});
  EXPECT_EQ(memory_of(device), (std::vector{0, 2, 4}));
}

TEST_P(Sources, EmptyOnesMoveNothing) {
  std::vector<int> none;
  const auto slice = Kokkos::subview(HostView<int*>("v", 4), std::make_pair(2, 2));
  wherry::set_mismatch(wherry::Mismatch::error);
  struct {
    InOut<int*> v;
  } sources[] = {{none},
                 {slice},
                 {DeviceView<int*>()},
                 {wherry::Array<int*>()},
                 {wherry::Array<int*>("none", 0)},
                 {wherry::inout(static_cast<int*>(nullptr), 0)},
                 {}};
  for (const auto& source : sources) {
    EXPECT_EQ(source.v.size(), 0U);
    EXPECT_EQ(wherry::get(source.v).size(), 0U);
    const auto size = wherry::with_views(
        space(), "size", [](const auto&, const auto& view) { return view.size(); }, source.v);
    EXPECT_EQ(size, 0U);
  }
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Sources, BadPointersAndExtentsAreErrors) {
  int value = 0;
  EXPECT_TRUE(throws([] { wherry::in(static_cast<int*>(nullptr), 3); }, {"null pointer", "(3)"}));
  EXPECT_TRUE(
      throws<wherry::ShapeError>([&] { wherry::in(&value, 2, -1); }, {"(2, -1)", "negative"}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::in(&value, Index{1} << 40, Index{1} << 40); }, {"too large"}));
}

TEST_P(Sources, StdComplexIsSeenAsKokkosComplex) {
  std::vector<std::complex<double>> v{{1, 2}, {3, -4}};
  static_assert(std::is_same_v<decltype(wherry::inout(v)), InOut<Complex*>>);
  wherry::parallel_for(space(), "twice", 2, Double<Complex>{v});
  EXPECT_EQ(v[1], std::complex<double>(6, -8));
}

TEST_P(Sources, ComplexDataAlignedToEightBytesGetsACountedCopy) {
  const auto doubles = counted(DeviceView<double*>("device", 6));
  std::vector<double> host = counting(6, 0.0);
  for (double* base : {doubles.data(), host.data()}) {
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(base + 1) % 16, 8U);
    wherry::parallel_for(
        space(), "twice", 2,
        Double<Complex>{wherry::inout(reinterpret_cast<std::complex<double>*>(base + 1), 2)});
    const auto [up, down] = moved();
    EXPECT_EQ(up + down, 64);
  }
  EXPECT_EQ(host, (std::vector<double>{0, 2, 4, 6, 8, 5}));
  EXPECT_EQ(memory_of(doubles), host);
}

struct alignas(1024) Wide {
  std::uintptr_t misalignment;
};
struct MeasureAlignment {
  InOut<Wide*> v;
  KOKKOS_FUNCTION void operator()(Index i) const {
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&v(i));
    v(i).misalignment = address % alignof(Wide);
  }
};

TEST_P(Sources, OverAlignedElementsStayAligned) {
  std::vector<Wide> v(3, Wide{1});
  wherry::parallel_for(space(), "measure", 3, MeasureAlignment{v});
  EXPECT_EQ(v[2].misalignment, 0U);
  const wherry::Array<Wide*> tracked("tracked", 1);
  wherry::parallel_for(space(), "measure", 1, MeasureAlignment{tracked});
  wherry::parallel_for(space(), "copy", 1, Copy<Wide>{tracked, wherry::overwrite(v.data(), 1)});
  EXPECT_EQ(v[0].misalignment, 0U);
}

TEST_P(Sources, ADualViewIsReadWhereItIsCurrentAndItsFlagsFollow) {
  Kokkos::DualView<int*> dual("dual", 3);
  std::iota(dual.view_host().data(), dual.view_host().data() + 3, 1);
  dual.modify_host();
  wherry::parallel_for(space(), "twice", 3, Double<>{dual});
  wherry::parallel_for(space(), "twice", 3, Double<>{dual});
  if (space() == Space::cuda) {
    EXPECT_EQ(moved(), Moved(12, 0));
    EXPECT_TRUE(dual.need_sync_host());
  }
  dual.sync_host();
  dual.sync_device();
  EXPECT_EQ(memory_of(dual.view_host()), (std::vector{4, 8, 12}));
  EXPECT_EQ(memory_of(dual.view_device()), (std::vector{4, 8, 12}));

  Kokkos::deep_copy(dual.view_device(), 5);
  dual.modify_device();
  Index sum = 0;
  wherry::parallel_reduce(space(), "sum", 3, Sum{dual}, sum);
  EXPECT_EQ(sum, 15);
  EXPECT_EQ(wherry::get(dual)(2), 5);
}

TEST_P(Sources, APartOfADualViewLeavesTheRestOfItsChangesToBeSynced) {
  for (const int length : {2, 3}) {
    Kokkos::DualView<int*> dual("dual", 4);
    std::iota(dual.view_host().data(), dual.view_host().data() + 4, 1);
    dual.modify_host();
    const auto part = Kokkos::subview(dual, std::make_pair(0, length));
    wherry::parallel_for(space(), "twice", 2, Double<>{part});
    dual.sync_host();
    dual.sync_device();
    EXPECT_EQ(memory_of(dual.view_host()), (std::vector{2, 4, 3, 4}));
    EXPECT_EQ(memory_of(dual.view_device()), (std::vector{2, 4, 3, 4}));
  }
}

struct PartAndWhole {
  InOut<int*> part;
  InOut<int*> whole;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    part(0) += 1;
    whole(7) = whole(0);
  }
};

TEST_P(Sources, APartOfADualViewAndItsWholeOverlapWhicheverSideIsCurrent) {
  for (const bool on_device : {false, true}) {
    Kokkos::DualView<int*> dual("dual", 8);
    on_device ? Kokkos::deep_copy(dual.view_device(), 1) : Kokkos::deep_copy(dual.view_host(), 1);
    on_device ? dual.modify_device() : dual.modify_host();
    wherry::parallel_for(space(), "both", 1,
                         PartAndWhole{Kokkos::subview(dual, std::make_pair(0, 2)), dual});
    EXPECT_EQ(memory_of(wherry::get(dual)), (std::vector{2, 1, 1, 1, 1, 1, 1, 2}));
  }
}

TEST_P(Sources, AGuardAndALaunchWriteTwoPartsOfADualView) {
  Kokkos::DualView<int*> dual("dual", 8);
  Kokkos::deep_copy(dual.view_host(), 1);
  Kokkos::deep_copy(dual.view_device(), 1);
  {
    const auto left = wherry::host_write(Kokkos::subview(dual, std::make_pair(0, 2)));
    twice(space(), Kokkos::subview(dual, std::make_pair(4, 8)));
    left(0) = 7;
  }
  dual.sync_host();
  EXPECT_EQ(memory_of(dual.view_host()), (std::vector{7, 1, 1, 1, 2, 2, 2, 2}));
}

TEST_P(Sources, AWholeDualViewIsNoMismatch) {
  const Kokkos::DualView<int*> dual("dual", 2);
  wherry::host_write(dual)(1) = 1;
  wherry::set_mismatch(wherry::Mismatch::error);
  for (int i = 0; i < 4; ++i) twice(space(), dual);
  EXPECT_EQ(wherry::get(dual)(1), 16);
  EXPECT_EQ(report_text().find("Resident"), std::string::npos);
}
