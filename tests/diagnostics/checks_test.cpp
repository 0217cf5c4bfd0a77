#include "support/grids.hpp"

using Emulated = Clean;
using wherry::AccessError;
using wherry::Array;

struct WritesThroughIn {
  In<int**> a;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { const_cast<int&>(a(1, 2)) = -1; }
};

TEST_F(Emulated, NamesAWriteThroughInAndTakesItBack) {
  const auto view = counted(HostView<int**, Kokkos::LayoutLeft>("view", 2, 3));
  EXPECT_TRUE(throws<AccessError>(
      [&] { wherry::parallel_for(Space::emulated, "sneak", 1, WritesThroughIn{view}); },
      {"\"sneak\"", "element (1, 2) of \"view\" (In<int**>", "InOut"}));
  const Array<int**> a("a", view);
  EXPECT_THROW(wherry::parallel_for(Space::emulated, "sneak", 1, WritesThroughIn{a}), AccessError);
  add(Space::emulated, a, 1);
  EXPECT_EQ(a.get()(1, 2), 6);
  EXPECT_EQ(view(1, 2), 5);
}

TEST_F(Emulated, ChecksRealViewsToo) {
  const HostView<float*> view("view", 9);
  const auto fills_eight = [](const auto&, const auto& v) { std::fill_n(v.data(), 8, 1.0F); };
  EXPECT_TRUE(throws<AccessError>(
      [&] { wherry::with_views(Space::emulated, "fills", fills_eight, wherry::overwrite(view)); },
      {"\"fills\"", "element (8) of \"view\""}));
  const auto sneaks = [](const auto&, const auto& v) { const_cast<float*>(v.data())[3] = 1; };
  EXPECT_TRUE(throws<AccessError>(
      [&] { wherry::with_views(Space::emulated, "sneaks", sneaks, wherry::in(view)); },
      {"element (3)"}));

  const Array<int*> a("a", counting(2, 1));
  wherry::with_views(
      Space::emulated, "another launch may write",
      [&](const auto&, const auto&) { twice(Space::emulated, a); }, wherry::in(a));
  EXPECT_EQ(a.get()(1), 4);
}

struct Peeks {
  In<int**> a;
  Index column;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a copy made in the kernel is checked too
  KOKKOS_FUNCTION static int helper(In<int**> copy, Index i, Index j) { return copy(i, j); }
  KOKKOS_FUNCTION void operator()(Index i, int& sum) const { sum += helper(a, i, column); }
};

TEST_F(Emulated, NamesAnIndexOutOfRange) {
  const Array<int**> a("a", 4, 3);
  int sum = 0;
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_reduce(Space::emulated, "peeks", 1, Peeks{a, 3}, sum);
      },
      {"\"peeks\"", "index (0, 3) on \"a\"", "shape is (4, 3)"}));
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_reduce(Space::emulated, "peeks", 1, Peeks{a, -1}, sum);
      },
      {"(0, -1)"}));

  std::vector<int> v{1, 2, 3};
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_for(Space::emulated, "past the end", 3,
                             Double<>{wherry::inout(v.data(), 2)});
      },
      {"index (2)"}));
  EXPECT_EQ(v[2], 3);
  EXPECT_TRUE(
      throws<AccessError>([&] { wherry::parallel_for(Space::emulated, "unset", 1, Double<>{}); },
                          {"\"unset\"", "never given a source"}));
}

void fill_in_lambda(const InOut<int*>& v, Index n) {
  wherry::parallel_for(
      Space::emulated, "lambda", n, KOKKOS_LAMBDA(Index i) { v(i) = 1; });
}

TEST_F(Emulated, ChecksLambdas) {
  std::vector<int> v(2);
  EXPECT_TRUE(throws<AccessError>([&] { fill_in_lambda(v, 3); }, {"\"lambda\"", "index (2)"}));
}

struct ThroughAPointer {
  const InOut<int*>* v;
  KOKKOS_FUNCTION void operator()(Index i) const { (*v)(i) = 1; }
};

TEST_F(Emulated, NamesAnAccessorUsedOutsideALaunch) {
  const Array<int*> a("a", 2);
  const InOut<int*> accessor = a;
  EXPECT_TRUE(
      throws<AccessError>([&] { accessor(0) = 1; }, {"\"a\"", "outside a launch", "host_write"}));
  EXPECT_TRUE(throws<AccessError>(
      [&] { wherry::parallel_for(Space::emulated, "pointer", 2, ThroughAPointer{&accessor}); },
      {"\"pointer\"", "\"a\"", "[&]"}));
  EXPECT_EQ(sum_of(Space::emulated, a), 0);
}
