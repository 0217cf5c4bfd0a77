#include "support/functions.hpp"

TEST_ON_EACH_SPACE(MapReduce);

struct Survey {
  KOKKOS_FUNCTION auto operator()(int x, Index i) const {
    return std::make_tuple(x, x > 0, Kokkos::make_pair(x, i));
  }
};

namespace {

struct Findings {
  Index sum = -1;
  int all_positive = -1;
  Kokkos::ValLocScalar<double, Index> most{};
};

Findings survey(Space space, const In<int*>& values) {
  Findings found;
  wherry::map_reduce(
      space, "survey",
      std::tuple{Kokkos::Sum<Index>(found.sum), Kokkos::LAnd<int>(found.all_positive),
                 Kokkos::MaxLoc<double, Index>(found.most)},
      Survey{}, values, wherry::indices(values.size()));
  return found;
}

}  // namespace

TEST_P(MapReduce, GivesSeveralReductionsAtAnyLengthAndAlignment) {
  for (const Index n : {1, 63, 1000, 300'007}) {
    std::vector<int> values = counting(n + 1, -1);
    values[1 + n / 3] = 1'000'000;
    const wherry::Array<int*> array("array", values);
    const Findings found = survey(space(), wherry::subview(array, std::make_pair(Index{1}, n + 1)));
    EXPECT_EQ(found.sum, std::accumulate(values.begin() + 1, values.end(), Index{0}));
    EXPECT_EQ(found.all_positive, n == 1 ? 1 : 0);
    EXPECT_EQ(found.most.val, 1e6);
    EXPECT_EQ(found.most.loc, n / 3);
  }
}

TEST_P(MapReduce, OfNothingGivesTheIdentities) {
  const std::vector<int> none;
  const Findings found = survey(space(), none);
  EXPECT_EQ(found.sum, 0);
  EXPECT_EQ(found.all_positive, 1);
  EXPECT_EQ(found.most.val, Kokkos::reduction_identity<double>::max());
}

TEST_P(MapReduce, StreamsMoreThanTheDeviceHoldsAndStoresNothing) {
  const std::vector<int> values = counting(100'000, 1);
  wherry::set_device_memory_limit(64'000);
  const Findings found = survey(space(), values);
  EXPECT_EQ(found.sum, 5'000'050'000);
  EXPECT_EQ(found.most.loc, 99'999);
  EXPECT_EQ(moved(), Moved(400'000 * copies_host(), 0));
}

/// Has a `final`, and no `init`.
struct HalfOfSum {
  using reducer = HalfOfSum;
  using value_type = Index;
  using result_view_type = DeviceView<Index>;

  result_view_type result;
  KOKKOS_FUNCTION static void join(Index& to, const Index& from) { to += from; }
  KOKKOS_FUNCTION static void final(Index& value) { value /= 2; }
  KOKKOS_FUNCTION result_view_type view() const { return result; }
};

TEST_P(MapReduce, BroadcastsIntoAReducerOfTheUsersWithItsResultAnywhere) {
  const auto column = counted(DeviceView<int**>("column", 40, 1));
  const auto reduce = [&](const DeviceView<Index>& result) {
    wherry::map_reduce(space(), "half", std::tuple{HalfOfSum{result}}, Digits{}, column,
                       counting(101));
  };
  const DeviceView<Index> result("result");
  reduce(result);
  EXPECT_EQ(memory_of(result)[0], (Index{1000} * 780 * 101 + Index{40} * 5050) / 2);
  EXPECT_TRUE(throws([&] { reduce({}); }, {"never allocated"}));
}
