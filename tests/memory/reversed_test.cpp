// Views with negative strides.

#include "support/reversed.hpp"

#include "support/functions.hpp"
#include "support/grids.hpp"

TEST_ON_EACH_SPACE(NegativeStrides);

namespace {
std::vector<int> counting_down(Index count) {
  std::vector<int> values = counting(count);
  std::reverse(values.begin(), values.end());
  return values;
}

template <class Check>
void in_each_memory(Index count, const Check& check) {
  check(counted(HostView<int*>("host", count)));
  check(counted(DeviceView<int*>("device", count)));
}
}  // namespace

TEST_P(NegativeStrides, MayOverlapInADeepCopy) {
  wherry::set_default_space(space());
  in_each_memory(1400, [&](const auto& v) {
    wherry::deep_copy(Kokkos::subview(v, Span{0, 900}),
                      reversed(Kokkos::subview(v, Span{100, 1000})));
    std::vector<int> expected = counting(1400);
    for (int i = 0; i < 900; ++i) expected[i] = 999 - i;
    EXPECT_EQ(memory_of(v), expected);
  });
}

TEST_P(NegativeStrides, MayBeAMapsOutputOrInput) {
  for (const Index count : {1, 1000, 1'500'000}) {  // the last streams
    in_each_memory(count, [&](const auto& v) {
      const auto backwards = reversed(v);
      wherry::map_into(space(), "same", std::tie(backwards), Same{}, counting(count));
      EXPECT_TRUE(memory_of(v) == counting_down(count));
      EXPECT_TRUE(memory_of(wherry::map(space(), "same", Same{}, backwards).get()) ==
                  counting(count));
      wherry::map_into(space(), "same", std::tie(backwards), Same{}, v);
      EXPECT_TRUE(memory_of(v) == counting(count));
    });
  }
}

TEST_P(NegativeStrides, ShareOneCopyWithAnOverlappingAccessor) {
  const auto v = counted(HostView<int*>("v", 100));
  wherry::parallel_for(space(), "mirror", 50,
                       Copy<>{v, reversed(Kokkos::subview(v, Span{50, 100}))});
  for (int i = 0; i < 100; ++i) EXPECT_EQ(v(i), std::min(i, 99 - i));
}

TEST_P(NegativeStrides, MayLieUnderAResident) {
  in_each_memory(1000, [&](const auto& v) {
    const std::vector<int> ascending = counting(1000);
    {
      const wherry::Resident keep(v);
      wherry::parallel_for(space(), "copy", 1000, Copy<>{ascending, reversed(v)});
      EXPECT_EQ(memory_of(wherry::get(v)), counting_down(1000));
    }
    EXPECT_EQ(memory_of(v), counting_down(1000));
  });
}

TEST_P(NegativeStrides, MayBeWhatAResidentKeeps) {
  const auto table = counted(HostView<int**>("table", 4, 6));
  {
    const wherry::Resident keep(reversed(table, 3));
    add(space(), table, 100);
    add(space(), reversed(Kokkos::subview(table, Span{0, 2}, Kokkos::ALL), 2), 1000);
    EXPECT_EQ(wherry::host_read(reversed(table, 1))(0, 1), 119);
  }
  for (int i = 0; i < 24; ++i) EXPECT_EQ(table.data()[i], i + (i < 12 ? 1100 : 100));
}

TEST_P(NegativeStrides, AreSeenByAGuard) {
  const HostView<int*> v("v", 100);
  const auto guard = wherry::host_write(Kokkos::subview(v, Span{0, 10}));
  EXPECT_TRUE(throws<wherry::AccessError>([&] { twice(space(), reversed(v)); }, {"guard"}));
  twice(space(), reversed(Kokkos::subview(v, Span{10, 100})));
}
