#include <complex>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Guards);

using wherry::AccessError;
using wherry::Array;

TEST_P(Guards, CarryWritesBothWaysWithNoSyncCall) {
  const Array<int*> a("a", 3);
  {
    const auto host = a.host_write();
    for (int i = 0; i < 3; ++i) host(i) = i + 1;
  }
  twice(space(), a);
  const auto host = a.host_read();
  EXPECT_EQ((std::vector{host(0), host[1], host.view()(2)}), (std::vector{2, 4, 6}));
  EXPECT_EQ(moved(), Moved(12 * copies_host(), 12 * copies_host()));
  static_assert(std::is_same_v<decltype(host(0)), const int&>);
}

TEST_P(Guards, AReadLeavesTheDeviceCurrentAndAWriteDoesNot) {
  const Array<int*> a("a", counting(3, 1));
  twice(space(), a);
  EXPECT_EQ(a.host_read()(2), 6);
  moved();
  EXPECT_EQ(sum_of(space(), a), 12);
  EXPECT_EQ(moved(), Moved(0, 0));
  a.host_write()(0) = 10;
  EXPECT_EQ(sum_of(space(), a), 20);
  EXPECT_EQ(moved(), Moved(12 * copies_host(), 0));
}

TEST_P(Guards, ReadersCoexistButAWritingLaunchIsRefused) {
  const Array<int*> a("a", counting(3, 1));
  const int line = __LINE__ + 1;
  auto first = a.host_read();
  auto second = wherry::host_read(a);
  EXPECT_EQ(sum_of(space(), a), 6);
  EXPECT_TRUE(throws<AccessError>([&] { twice(space(), a); },
                                  {"\"twice\"", "\"a\"", "host_read", site(line)}));
  EXPECT_TRUE(throws<AccessError>([&] { static_cast<void>(a.host_write()); }, {site(line)}));
  EXPECT_TRUE(throws<AccessError>([&] { a.resize(5); }, {"resize", site(line)}));
  first.release();
  EXPECT_TRUE(throws<AccessError>([&] { twice(space(), a); }, {site(line + 1)}));
  EXPECT_EQ(second(2), 3);
  second.release();
  twice(space(), a);
  EXPECT_EQ(a.get()(2), 6);
}

TEST_P(Guards, AWriterShutsOutReadingLaunchesButNotSnapshots) {
  const Array<int*> a("a", 2);
  const auto host = a.host_write();
  host(1) = 5;
  EXPECT_TRUE(throws<AccessError>([&] { sum_of(space(), a); }, {"would read \"a\"", "host_write"}));
  EXPECT_EQ(a.get()(1), 5);
}

TEST_P(Guards, HoldOnlyTheirOwnElements) {
  const Array<int*> a("a", counting(4, 1));
  {
    const auto left = wherry::host_write(wherry::subview(a, std::pair{0, 2}));
    twice(space(), wherry::subview(a, std::pair{2, 4}));
    EXPECT_THROW(twice(space(), wherry::subview(a, std::pair{1, 3})), AccessError);
    left(0) = 9;
  }
  EXPECT_EQ(sum_of(space(), a), 9 + 2 + 6 + 8);
}

TEST_P(Guards, TakeBorrowedDataWhereverItLives) {
  const auto view = counted(DeviceView<int**>("view", 3, 2));
  const auto column = Kokkos::subview(view, Kokkos::ALL, 1);
  {
    const auto host = wherry::host_write(column);
    host(2) += 100;
    EXPECT_TRUE(throws<AccessError>([&] { twice(space(), column); }, {"\"view\"", "host_write"}));
    twice(space(), Kokkos::subview(view, Kokkos::ALL, 0));
  }
  EXPECT_EQ(memory_of(view), (std::vector{0, 1, 4, 3, 8, 105}));
  EXPECT_EQ(wherry::host_read(view.data(), 3, 2)(2, 1), 105);

  std::vector<int> v{1, 2};
  const auto in_place = wherry::host_write(v);
  EXPECT_EQ(in_place.data(), v.data());
  EXPECT_EQ(in_place.size(), 2U);
}

TEST_P(Guards, AlignComplexData) {
  alignas(16) double parts[5] = {0, 1, 2, 3, 4};
  wherry::host_write(reinterpret_cast<std::complex<double>*>(parts + 1), 2)(1) *= 2.0;
  EXPECT_EQ(parts[3], 6);
  EXPECT_EQ(parts[4], 8);
}

TEST_P(Guards, MoveAndKeepTheirArrayAlive) {
  auto first = Array<int*>("dropped", counting(3, 1)).host_write();
  const Array<int*> other("other", counting(1, 7));
  auto second = other.host_write();
  second = std::move(first);
  twice(space(), other);
  EXPECT_EQ(second(2), 3);
  EXPECT_EQ(other.get()(0), 14);
  EXPECT_EQ(Array<int*>().host_write().size(), 0U);
}

TEST_F(Clean, HostAccessInsideAKernelIsAnError) {
  const Array<int*> a("a", 1);
  bool is_refused = false;
  wherry::parallel_for(HostExec{}, "outer", 1, [&](Index) {
    is_refused = throws([&] { static_cast<void>(a.host_read()); },
                        {"host_read", "inside the kernel of workunit \"outer\""});
  });
  EXPECT_TRUE(is_refused);
}

TEST_P(Guards, ADeepCopySeesEachWriteOfALiveOne) {
  const Array<int*> a("a", counting(100, 1));
  twice(space(), a);
  const auto first = wherry::subview(a, 0).host_write();
  for (const int value : {7, 8}) {
    first() = value;
    EXPECT_EQ(Array<int*>("copy", a).get()(0), value);
  }
}

TEST_P(Guards, MayBeManyAtOnce) {
  const Array<int*> a("a", counting(2000));
  twice(space(), a);
  std::vector<wherry::HostGuard<int>> guards;
  guards.reserve(500);
  for (int i = 0; i < 500; ++i) guards.emplace_back(wherry::subview(a, 4 * i).host_write())() += 1;
  guards.clear();
  EXPECT_EQ(sum_of(space(), a), 2000 * 1999 + 500);
}
