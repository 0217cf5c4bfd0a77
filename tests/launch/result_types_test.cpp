// Results that differ in type, length or alignment from what the functor accumulates.

#include "support/kernels.hpp"

// NOLINTBEGIN(readability-convert-member-functions-to-static): hooks as users write them

TEST_ON_EACH_SPACE(ResultTypes);

struct ScanThrees {
  KOKKOS_FUNCTION void operator()(Index /*i*/, long long& sum, bool /*is_final*/) const {
    sum += 3;
  }
};

TEST_P(ResultTypes, ConvertAScansTotal) {
  double as_double = -1;
  short as_short[2] = {-1, -1};
  const DeviceView<float> on_device("on_device");
  wherry::parallel_scan(space(), "threes", 100, ScanThrees{}, as_double);
  wherry::parallel_scan(space(), "threes", 100, ScanThrees{}, as_short[0]);
  wherry::parallel_scan(space(), "threes", 100, ScanThrees{}, on_device);
  EXPECT_EQ(as_double, 300);
  EXPECT_EQ(as_short[0], 300);
  EXPECT_EQ(as_short[1], -1);
  EXPECT_EQ(memory_of(on_device)[0], 300);
}

struct RunningLargest {
  In<int*> v;
  Overwrite<int*> out;
  KOKKOS_FUNCTION void init(long long& largest) const { largest = -77; }
  KOKKOS_FUNCTION void join(long long& to, const long long& from) const {
    if (from > to) to = from;
  }
  KOKKOS_FUNCTION void operator()(Index i, long long& largest, bool is_final) const {
    if (v(i) > largest) largest = v(i);
    if (is_final) out(i) = static_cast<int>(largest);
  }
};

TEST_P(ResultTypes, LeaveAScanItsOwnHooks) {
  std::vector<int> v(10'000, 5);
  v[0] = 9;
  std::vector<int> out(v.size());
  int largest = 0;
  wherry::parallel_scan(space(), "largest", v.size(), RunningLargest{v, out}, largest);
  EXPECT_EQ(largest, 9);
  EXPECT_EQ(out, std::vector<int>(v.size(), 9));
  wherry::parallel_scan(space(), "none", 0, RunningLargest{v, out}, largest);
  EXPECT_EQ(largest, -77);
}

TEST_P(ResultTypes, ConvertAReductionsResult) {
  const std::vector<int> v = counting(1000);
  double as_double = -1;
  int as_int[2] = {-1, -1};
  const DeviceView<double> on_device("on_device");
  wherry::parallel_reduce(space(), "sum", 1000, Sum{v}, as_double);
  wherry::parallel_reduce(space(), "sum", 1000, Sum{v}, as_int[0]);
  wherry::parallel_reduce(space(), "sum", 1000, Sum{v}, on_device);
  EXPECT_EQ(as_double, 499'500);
  EXPECT_EQ(as_int[0], 499'500);
  EXPECT_EQ(as_int[1], -1);
  EXPECT_EQ(memory_of(on_device)[0], 499'500);
}

template <class T>
struct CountRemainders {
  using value_type = T[];
  int value_count;
  KOKKOS_FUNCTION void operator()(Index i, T* counts) const { ++counts[i % value_count]; }
};

TEST_P(ResultTypes, RefuseOneThatIsTooShort) {
  const auto count_into = [&](auto&& result) {
    return throws<wherry::ShapeError>(
        [&] { wherry::parallel_reduce(space(), "count", 10, CountRemainders<int>{3}, result); },
        {"3 values"});
  };
  const auto host = counted(HostView<int*>("host", 4));
  const auto device = counted(DeviceView<int*>("device", 4));
  int pair[2] = {};
  EXPECT_TRUE(count_into(Kokkos::subview(host, std::pair{0, 2})));
  EXPECT_TRUE(count_into(Kokkos::subview(device, std::pair{0, 2})));
  EXPECT_TRUE(count_into(pair));
  EXPECT_TRUE(count_into(pair[0]));
  EXPECT_EQ(memory_of(host), counting(4));
  EXPECT_EQ(memory_of(device), counting(4));
}

TEST_P(ResultTypes, LeaveTheTailOfALongerOne) {
  const auto check = [&](const auto& table) {
    wherry::parallel_reduce(space(), "count", 100, CountRemainders<int>{3},
                            Kokkos::subview(table, Kokkos::ALL, 1));
    EXPECT_EQ(memory_of(table), (std::vector{0, 34, 2, 33, 4, 33, 6, 7, 8, 9}));
  };
  check(counted(HostView<int**>("host", 5, 2)));
  check(counted(DeviceView<int**>("device", 5, 2)));
  const auto packed = counted(DeviceView<int*>("packed", 5));
  wherry::parallel_reduce(space(), "count", 100, CountRemainders<int>{3}, packed);
  EXPECT_EQ(memory_of(packed), (std::vector{34, 33, 33, 3, 4}));
  wherry::parallel_reduce(space(), "none", 0, CountRemainders<int>{3}, packed);
  EXPECT_EQ(memory_of(packed), (std::vector{0, 0, 0, 3, 4}));
}

namespace {
/// Only the embedded Kokkos reduces rightly in blocks of less than a warp.
bool takes_large_values(Space space) {
  return space != Space::cuda || wherry::detail::config::kokkos_is_embedded;
}
}  // namespace

TEST_P(ResultTypes, MayBeLongArrays) {
  for (const int length : {100, 180, 256, 1000, 2000}) {
    if (length > 180 && !takes_large_values(space())) break;
    std::vector<double> counts(length);
    wherry::parallel_reduce(space(), "count", 50 * length, CountRemainders<double>{length},
                            counts.data());
    EXPECT_EQ(counts, std::vector<double>(length, 50)) << length;
  }
}

struct CountRemaindersInTeams : CountRemainders<double> {
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team, double* counts) const {
    if (team.team_rank() == 0)
      CountRemainders::operator()(static_cast<Index>(team.league_rank()), counts);
  }
};

TEST_P(ResultTypes, AreRightWhenHugeOrElseRefusedForADevicesTeams) {
  std::vector<double> counts(20'000, -1);
  wherry::parallel_reduce(space(), "count", 60'000, CountRemainders<double>{20'000}, counts.data());
  EXPECT_EQ(counts, std::vector<double>(20'000, 3));
  const auto in_teams = [&] {
    wherry::parallel_reduce(space(), "count", wherry::Teams{20'000},
                            CountRemaindersInTeams{{20'000}}, counts.data());
  };
  if (space() == Space::cuda) {
    EXPECT_TRUE(throws<wherry::SpaceError>(in_teams, {"in each thread"}));
  } else {
    in_teams();
  }
  EXPECT_EQ(counts, std::vector<double>(20'000, space() == Space::cuda ? 3 : 1));
}

template <int length>
struct Bins {
  double counts[length];
  KOKKOS_FUNCTION void operator+=(const Bins& other) {
    for (int i = 0; i < length; ++i) counts[i] += other.counts[i];
  }
};

template <int length>
struct FillBins {
  KOKKOS_FUNCTION void operator()(Index i, Bins<length>& bins) const { ++bins.counts[i % length]; }
};

TEST_P(ResultTypes, MayBeLargeStructs) {
  const auto check = [&](auto kernel, auto bins, int length) {
    wherry::parallel_reduce(space(), "bins", 300 * length, kernel, bins);
    EXPECT_EQ(std::count(bins.counts, bins.counts + length, 300), length);
  };
  check(FillBins<20>{}, Bins<20>{}, 20);
  if (takes_large_values(space())) check(FillBins<300>{}, Bins<300>{}, 300);
}

struct SmallTypes {
  KOKKOS_FUNCTION void operator()(Index i, std::int16_t& sum) const {
    sum = static_cast<std::int16_t>(sum + i % 3);
  }
  KOKKOS_FUNCTION void operator()(Index i, bool& all) const { all = all && i != 4321; }
  KOKKOS_FUNCTION void operator()(Index i, std::int16_t& sum, bool /*is_final*/) const {
    (*this)(i, sum);
  }
};

TEST_P(ResultTypes, MayBeSmallerThanAWord) {
  std::int16_t sums[3] = {-1, -1, -1};
  wherry::parallel_reduce(space(), "sum", 9000, SmallTypes{}, sums[1]);
  EXPECT_EQ(std::vector<int>(sums, sums + 3), (std::vector{-1, 9000, -1}));
  wherry::parallel_scan(space(), "scan", 6000, SmallTypes{}, sums[1]);
  EXPECT_EQ(std::vector<int>(sums, sums + 3), (std::vector{-1, 6000, -1}));

  for (const Index count : {0, 4321, 9000}) {
    bool all = count == 9000;
    wherry::parallel_reduce(space(), "all", count, SmallTypes{}, Kokkos::LAnd<bool>(all));
    EXPECT_EQ(all, count != 9000);
  }

  const auto bytes = counted(DeviceView<std::uint8_t*>("bytes", 5));
  wherry::parallel_reduce(space(), "count", 100, CountRemainders<std::uint8_t>{3}, bytes);
  EXPECT_EQ(memory_of(bytes), (std::vector<std::uint8_t>{34, 33, 33, 3, 4}));
}

struct CountMembers {
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& /*team*/, Index& count) const {
    ++count;
  }
};

TEST_P(ResultTypes, AreRightForTeamsOfAnySize) {
  for (const int size : {1, 2, 3, 5, 24, 33, 48}) {
    if (size > 1 && space() != Space::cuda) break;
    for (const int league : {1, 7, 1000}) {
      double count = 0;
      wherry::parallel_reduce(space(), "count", wherry::Teams{league, size}, CountMembers{}, count);
      EXPECT_EQ(count, league * size) << league << " teams of " << size;
    }
  }
}

struct LargestOfAnyType {
  KOKKOS_FUNCTION void init(long long& largest) const { largest = -500; }
  KOKKOS_FUNCTION void join(long long& to, const long long& from) const {
    if (from > to) to = from;
  }
  template <class T>
  KOKKOS_FUNCTION void operator()(Index i, T& largest, bool /*is_final*/ = false) const {
    if (i - 105 > largest) largest = static_cast<T>(i - 105);
  }
};

struct LargestWithoutConst {
  KOKKOS_FUNCTION void init(int& largest) { largest = -500; }
  KOKKOS_FUNCTION void join(int& to, int& from) {
    if (from > to) to = from;
  }
  KOKKOS_FUNCTION void operator()(int i, int& largest, bool /*is_final*/) const {
    if (i - 105 > largest) largest = i - 105;
  }
};

TEST_P(ResultTypes, KeepHooksThatKokkosWouldOverlook) {
  int found[3] = {};
  wherry::parallel_reduce(space(), "largest", 100, LargestOfAnyType{}, found[0]);
  wherry::parallel_scan(space(), "largest", 100, LargestOfAnyType{}, found[1]);
  wherry::parallel_scan(space(), "largest", 100, LargestWithoutConst{}, found[2]);
  EXPECT_EQ(std::vector<int>(found, found + 3), std::vector<int>(3, -6));
}

// NOLINTEND(readability-convert-member-functions-to-static)
