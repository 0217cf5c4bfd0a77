#include "support/functions.hpp"
#include "support/kernels.hpp"

using wherry::SoA;

TEST_ON_EACH_SPACE(SoAs);

struct Point {
  int id;
  float mass;
};

struct FillRows {
  Overwrite<SoA<int, float>> r;
  KOKKOS_FUNCTION void operator()(int i) const {
    if (i == 0) r(i) = AddSub<int>{}(10, 1);
    if (i == 1) r[i] = Point{2, 2.5F};
    if (i == 2) r(i) = {3, 3.5F};
  }
};

struct SwapRows {
  InOut<SoA<int, float>> r;
  In<SoA<int, float>> same;
  KOKKOS_FUNCTION void operator()(int i) const {
    auto [id, mass] = r(i);
    id += static_cast<int>(same.size());
    r(i) = std::tie(mass, id);
  }
};

TEST_P(SoAs, AreAssignedAndTakenApartByRow) {
  const SoA<int, float> r("r", 3);
  wherry::parallel_for(space(), "fill", 3, FillRows{r});
  wherry::parallel_for(space(), "swap", 3, SwapRows{wherry::inout(r), wherry::in(r)});
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(r.column<0>().get()), (std::vector{9, 2, 3}));
  EXPECT_EQ(moved(), Moved(0, 12 * copies_host()));
  EXPECT_EQ(memory_of(r.column<1>().get()), (std::vector<float>{14, 5, 6}));
}

void transpose(Space space, const SoA<int**, int**>& from,
               const SoA<int**, double**, Kokkos::LayoutLeft>& to) {
  const auto read = wherry::in(from);
  const auto written = wherry::overwrite(to);
  wherry::parallel_for(
      space, "transpose", wherry::MDRange<2>{{0, 0}, {2, 3}},
      KOKKOS_LAMBDA(Index i, Index j) { written(j, i) = read(i, j); });
}

TEST_P(SoAs, HaveAnyRankAndLayoutAndParts) {
  const auto values = counted(HostView<int**>("values", 2, 3));
  const SoA<int**, int**> from = wherry::map(space(), "from", AddSub<int>{}, values, 10);
  const SoA<int**, double**, Kokkos::LayoutLeft> to("to", 3, 2);
  transpose(space(), from, to);
  EXPECT_EQ(memory_of(to.column<0>().get()), counting(6, 10));

  moved();
  const SoA<int, double, Kokkos::LayoutStride> row = wherry::subview(to, 2, Kokkos::ALL);
  const auto on_host = row.host_read();
  EXPECT_EQ((std::tuple<int, double>(on_host(1))), std::make_tuple(15, -5.0));
  EXPECT_EQ(moved(), Moved(0, 16 * copies_host()));
}

struct AddressOf {
  In<SoA<char, double>> r;
  KOKKOS_FUNCTION void operator()(int /*i*/, Index& past) const {
    past += static_cast<Index>(reinterpret_cast<std::uintptr_t>(r.column<0>().data()) % 64 +
                               reinterpret_cast<std::uintptr_t>(r.column<1>().data()) % 64);
  }
};

TEST_P(SoAs, HaveAlignedColumns) {
  Index past = -1;
  wherry::parallel_reduce(space(), "address", 1, AddressOf{SoA<char, double>("r", 3)}, past);
  EXPECT_EQ(past, 0);
}

TEST_P(SoAs, ResizeAllColumnsOrNone) {
  SoA<int, float> r;
  r.resize(3);
  const auto accessor = wherry::in(r);
  wherry::parallel_for(space(), "fill", 3, FillRows{r});
  {
    const auto guard = r.column<1>().host_read();
    EXPECT_TRUE(throws<wherry::AccessError>([&] { r.resize(1); }, {"\"[1]\""}));
  }
  wherry::resize(r, 4);
  wherry::host_write(r)(3) = Point{7, 0.5F};
  EXPECT_EQ(accessor.extent(0), 4U);
  EXPECT_EQ(memory_of(r.column<0>().get()), (std::vector{11, 2, 3, 7}));
  EXPECT_EQ(memory_of(r.column<1>().get()), (std::vector<float>{9, 2.5, 3.5, 0.5}));
}

TEST_P(SoAs, RefuseColumnsOfDifferentShapes) {
  const wherry::Array<int*> ids("ids", 2);
  const wherry::Array<float*> masses("masses", 2);
  const SoA<int, float> zipped(ids, masses);
  const FillRows made_before{zipped};
  masses.resize(1);
  const auto parts = {std::string("columns of an SoA"),
                      std::string(R"~("ids" has (2) and "masses" has (1))~")};
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { wherry::in(zipped); }, parts));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::parallel_for(space(), "fill", 2, made_before); }, parts));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::to_structs<Point>(space(), "join", zipped).size(); }, parts));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { SoA<int, float>(ids, masses).size(); }, parts));
}

struct OfColumns {
  KOKKOS_FUNCTION float operator()(int id, float mass, int by) const {
    return static_cast<float>(id * by) + mass;
  }
};
struct OfTuple {
  KOKKOS_FUNCTION float operator()(const std::tuple<int, float>& row, int by) const {
    return OfColumns{}(std::get<0>(row), std::get<1>(row), by);
  }
};

TEST_P(SoAs, AreInputsAsColumnsOrRowsAndComeFromAndGoToStructs) {
  std::vector<Point> points{{1, 0.5F}, {2, 0.25F}};
  const SoA<int, float> r = wherry::to_soa(space(), "r", points);
  const std::vector<float> expected{10.5F, 20.25F};
  EXPECT_EQ(memory_of(wherry::map(space(), "columns", OfColumns{}, r, 10).get()), expected);
  EXPECT_EQ(memory_of(wherry::map(space(), "tuple", OfTuple{}, r, 10).get()), expected);

  twice(space(), r.column<0>());
  const auto structs = wherry::to_structs<Point>(space(), "structs", r).get();
  EXPECT_EQ(std::make_pair(structs(1).id, structs(1).mass), std::make_pair(4, 0.25F));

  wherry::map_into(space(), "whole", std::tie(points), AddSub<int>{}, r.column<0>(), 1);
  EXPECT_EQ(std::make_pair(points[1].id, points[1].mass), std::make_pair(5, 3.0F));
}

TEST(EmulatedSoAs, NameTheColumnThatIsLeftUnwritten) {
  const SoA<int, float> r("r", 4);
  EXPECT_TRUE(throws<wherry::AccessError>(
      [&] { wherry::parallel_for(Space::emulated, "fill", 4, FillRows{r}); },
      {"left element (3) of \"r[0]\""}));
}

struct Reverse {
  InOut<SoA<int, float>> r;
  KOKKOS_FUNCTION void operator()(Index i) const { swap(r(i), r(r.size() - 1 - i)); }
};

TEST_P(SoAs, SwapTheValuesOfRows) {
  const SoA<int, float> r =
      wherry::to_soa(space(), "r", std::vector<Point>{{1, 10}, {2, 20}, {3, 30}});
  wherry::parallel_for(space(), "reverse", 1, Reverse{r});
  {
    const auto host = r.host_write();
    auto first = host(0);
    auto second = host(1);
    std::swap(first, second);
  }
  EXPECT_EQ(memory_of(r.column<0>().get()), (std::vector{2, 3, 1}));
  EXPECT_EQ(memory_of(r.column<1>().get()), (std::vector<float>{20, 30, 10}));
}

struct MassFirst {
  float mass;
  int id;
  KOKKOS_FUNCTION explicit operator Point() const { return {id, mass}; }
};
struct Generic {
  template <class T>
  KOKKOS_FUNCTION auto operator()(T point) const {
    return point.id;
  }
};

TEST(LoneColumns, StandForTheirValuesAndUseAResultsOwnConversion) {
  const SoA<Point> r("r", 1);
  r.host_write()(0) = MassFirst{2.5F, 7};
  const Point point = r.host_read()(0);
  EXPECT_EQ(std::make_pair(point.id, point.mass), std::make_pair(7, 2.5F));
  EXPECT_EQ(wherry::map(HostExec{}, "id", Generic{}, r).get()(0), 7);
}

TEST(SoATypes, HaveTheirPublicNames) {
  using Table = wherry::SoA<int, float>;
  const Table table("table", 2);
  static_assert(Table::column_count == 2);
  const wherry::SoAGuard guard = table.host_write();
  const wherry::Row<int, float> row = guard(1);
  row = std::tuple{3, 0.5F};
  EXPECT_EQ(table.column<0>().get()(1), 3);
  const wherry::Indices three = wherry::indices(3);
  EXPECT_EQ(memory_of(wherry::map("same", Same{}, three).get()), counting(3));
}
