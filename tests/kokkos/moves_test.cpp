// What wherry::kokkos does that Kokkos cannot.

#include <Kokkos_Random.hpp>
#include <renamed/heat.hpp>
#include <renamed/md.hpp>

#include "../../examples/heat/before.hpp"
#include "../../examples/md/before.hpp"
#include "support/spaces.hpp"

namespace kk = wherry::kokkos;

namespace moves {

using HostInts = kk::View<int*, kk::HostSpace>;

template <class View>
void add_index(const View& v) {
  kk::parallel_for(
      "add", v.size(), KOKKOS_LAMBDA(int i) { v(i) += i; });
}

int sum_of(const kk::View<const int*, kk::HostSpace>& v) {
  int sum = 0;
  kk::parallel_reduce(
      "sum", v.size(), KOKKOS_LAMBDA(int i, int& part) { part += v(i); }, sum);
  return sum;
}

void overrun(const kk::View<int*>& v) {
  kk::parallel_for(
      "overrun", v.size(), KOKKOS_LAMBDA(int i) { v(i + 1) = 1; });
}

struct Stepper {
  kk::DualView<int*> dual{"dual", 100};
  kk::View<int*> x{"x", 100};
  kk::View<int*>::HostMirror mirror = kk::create_mirror_view(x);

  KOKKOS_FUNCTION void operator()(int i) const { x(i) += ++dual.d_view(i); }
  void on_the_device() const {
    kk::parallel_for(
        100, KOKKOS_CLASS_LAMBDA(int i) { x(i) += ++dual.d_view(i); });
  }
};

void add_to_device_half(const kk::DualView<int*>& dual) {
  kk::parallel_for(
      dual.extent(0), KOKKOS_LAMBDA(int i) { dual.d_view(i) += 1; });
}

void with_a_pool(const kk::View<int*>& v) {
  const kk::Random_XorShift64_Pool<> pool(1);
  kk::parallel_for(
      "random", v.size(), KOKKOS_LAMBDA(int i) {
        auto generator = pool.get_state();
        v(i) = generator.rand(5, 6);
        pool.free_state(generator);
      });
}

void by_teams(const kk::View<int*>& v) {
  kk::parallel_for(
      "teams", kk::TeamPolicy<>(v.extent_int(0), 1),
      KOKKOS_LAMBDA(const kk::TeamPolicy<>::member_type& team) { v(team.league_rank()) += 1; });
}

struct Holder {
  kk::View<int*> inner;
};
using Holders = kk::View<Holder*, kk::HostSpace>;

void use_holders(const Holders& holders) {
  kk::parallel_for(
      "nested", 1, KOKKOS_LAMBDA(int i) { holders(i).inner(0) += 1; });
}

void use_real_views(const kk::View<Kokkos::View<int*>*>& views) {
  kk::parallel_for(
      2, KOKKOS_LAMBDA(int i) { views(i)(0) = 7 + i; });
}

struct Twice {
  KOKKOS_FUNCTION int operator()(int x) const { return 2 * x; }
};

struct AddOne {
  InOut<int*> v;
  KOKKOS_FUNCTION void operator()(int i) const { v(i) += 1; }
};

KOKKOS_FUNCTION double everyday_names(double x) {
  double a = kk::sqrt(x) + kk::fabs(-x) + kk::pow(x, 2) + kk::abs(-3) + kk::floor(kk::numbers::pi);
  double b =
      kk::clamp(kk::max(x, 9.0), 0.0, kk::min(8.0, 10.0)) + kk::abs(kk::complex<double>(3, 4));
  kk::kokkos_swap(a, b);
  if (kk::isnan(a)) kk::printf("%f\n", a);
  return 100 * a + b;
}
void use_everyday_names(const HostInts& v) {
  kk::parallel_for(
      1, KOKKOS_LAMBDA(int i) { v(i) = static_cast<int>(everyday_names(4)); });
}

class Renamed : public OnEachSpace {
 protected:
  Renamed() { wherry::set_default_space(space()); }
};
INSTANTIATE_TEST_SUITE_P(, Renamed, testing::ValuesIn(wherry::available_spaces()),
                         testing::PrintToStringParamName());

TEST_P(Renamed, AHostViewFollowsItsKernelsAndComesBackWhenIndexed) {
  const HostInts v("v", 100);
  const Index bytes = 400 * copies_host();
  add_index(v);
  add_index(v);
  EXPECT_EQ(moved(), Moved(bytes, 0));
  EXPECT_EQ(HostInts::const_type(v)(99), 198);
  EXPECT_EQ(sum_of(v), 9900);
  EXPECT_EQ(moved(), Moved(0, bytes));  // a reader leaves both sides current
  v(0) = 100;
  EXPECT_EQ(sum_of(v), 10000);
  EXPECT_EQ(moved(), Moved(bytes, 0));
  add_index(kk::subview(v, std::pair(10, 20)));
  EXPECT_EQ(v(19), 38 + 9);
  EXPECT_EQ(moved(), Moved(0, bytes / 10));
}

TEST_P(Renamed, TheReportAllowsThatTheHostIndexedANewView) {
  const HostInts v("v", 100);
  v(0) = 1;
  add_index(v);
  EXPECT_EQ(holds(report_text(), {"by a View's constructor or indexing"}), copies_host());
}

TEST_P(Renamed, ADefaultViewMovesOnlyWhenTheHostIndexesIt) {
  const kk::View<int*> v("v", 100);
  kk::deep_copy(v, 5);
  add_index(v);
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(v(7), 12);
  EXPECT_EQ(moved(), Moved(0, 400 * copies_host()));
  const kk::View<int> result("result");
  kk::parallel_reduce(
      kk::RangePolicy<HostExec>(0, 100), [=](int i, int& sum) { sum += v(i); }, result);
  EXPECT_EQ(result(), 500 + 4950);
}

TEST_P(Renamed, HostThreadsMayBeTheFirstToIndexIt) {
  const HostInts v("v", 64);
  add_index(v);
  Kokkos::parallel_for(Kokkos::RangePolicy<HostExec>(0, 1), [=](int i) { v(i) = 50; });
  Kokkos::parallel_for(Kokkos::RangePolicy<HostExec>(1, 64), [=](int i) { v(i) *= 2; });
  EXPECT_EQ(sum_of(v), 50 + 63 * 64);
}

TEST_P(Renamed, APointerFromDataIsNeverStale) {
  const HostInts v("v", 100);
  add_index(v);
  const AddOne made_before{v};
  int* const raw = v.data();
  EXPECT_EQ(raw[9], 9);
  moved();
  raw[9] = 0;
  add_index(v);
  wherry::parallel_for("accessor", 100, made_before);
  EXPECT_EQ(raw[9], 10);
  EXPECT_EQ(moved(), Moved(800 * copies_host(), 800 * copies_host()));
}

TEST_P(Renamed, TwiceTheDeviceLimitFinishes) {
  wherry::set_device_memory_limit(4 * Index{4000});
  std::vector<kk::View<int*>> views;
  views.reserve(8);
  for (int n = 0; n < 8; ++n) views.emplace_back("v" + std::to_string(n), 1000);
  for (int pass = 0; pass < 3; ++pass) {
    for (const auto& view : views) add_index(view);
  }
  EXPECT_EQ(holds(report_text(), {"evicted"}), copies_host() == 1);
  for (const auto& view : views) EXPECT_EQ(view(999), 3 * 999);
}

TEST_P(Renamed, AMirrorThatAKernelOnlyHoldsStaysOnTheHost) {
  const Stepper stepper;
  for (int step = 0; step < 2; ++step) {
    kk::parallel_for(100, stepper);
    stepper.on_the_device();
    add_to_device_half(stepper.dual);
  }
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(stepper.x(0), 1 + 2 + 4 + 5);
  add_index(stepper.mirror);  // one that a lambda names does move
  EXPECT_EQ(stepper.mirror(3), has_device ? 3 : 15);
}

TEST_P(Renamed, AMoveOutOfItsOwnSpaceIsAMismatch) {
  const HostInts on_host("on host", 10);
  const kk::View<int*> usual("usual", 10);
  wherry::set_mismatch(wherry::Mismatch::error);
  add_index(usual);
  if (copies_host() == 0) return add_index(on_host);
  EXPECT_TRUE(throws<wherry::MismatchError>(
      [&] { add_index(on_host); },
      {"\"add\" (moves_test.cpp:", "\"on host\"", "lives in HostSpace"}));
  EXPECT_EQ(on_host(9), 0);
  if (has_device) {
    EXPECT_TRUE(throws<wherry::MismatchError>([&] { return usual(0); },
                                              {"indexing on the host", "\"usual\""}));
  }
}

TEST_P(Renamed, ALaunchThatCannotFollowIsListed) {
  const kk::View<int*> v("v", 10);
  testing::internal::CaptureStderr();
  with_a_pool(v);
  testing::internal::GetCapturedStderr();
  by_teams(v);
  EXPECT_EQ(v(9), 6);
  const Space own = wherry::detail::ExecutionTraits<Kokkos::DefaultExecutionSpace>::space;
  const bool follows = space() == own || (!has_device && space() == Space::emulated);
  const std::string stayed =
      std::string(" ran on ") + wherry::space_name(own) + ", not " + wherry::space_name(space());
  EXPECT_EQ(holds(report_text(), {"\"teams\"", stayed + ": its functor's type of team member"}),
            !follows);
  EXPECT_EQ(holds(report_text(), {stayed + ": a raw View or pointer"}), has_device && !follows);
  EXPECT_EQ(holds(report_text(wherry::report_json), {"\"unfollowed\""}), !follows);
}

TEST_P(Renamed, AViewOfViewsWorksOnTheHostAndIsRefusedElsewhere) {
  const Holders holders("holders", 1);
  holders(0).inner = kk::View<int*>("inner", 4);
  add_index(holders(0).inner);
  if (copies_host() == 1) {
    EXPECT_TRUE(
        throws<wherry::SpaceError>([&] { use_holders(holders); }, {"\"holders\" hold Views"}));
  } else {
    use_holders(holders);
  }
  EXPECT_EQ(holders(0).inner(0) + holders(0).inner(3), 4 - copies_host());
  if (has_device) {
    EXPECT_TRUE(
        throws([] { return kk::View<kk::View<int*>*>("outer", 1); }, {"\"outer\" hold Views"}));
  }
}

TEST_P(Renamed, AViewIsASourceEverywhere) {
  const kk::View<int*> v("v", 5);
  add_index(v);
  const kk::View<int*> doubled("doubled", 5);
  wherry::map_into("twice", std::tie(doubled), Twice{}, v);
  wherry::host_write(kk::subview(doubled, std::pair(1, 3)))(0) = -1;
  add_index(doubled);
  EXPECT_EQ(memory_of(wherry::get(doubled)), (std::vector<int>{0, 0, 6, 9, 12}));
  EXPECT_EQ(wherry::Array<int*>("copy", v).get()(4), 4);
}

TEST_P(Renamed, HasTheEverydayNamesOfCurrentKokkos) {
  const kk::View<int*, kk::HostSpace>::host_mirror_type v("v", 1);
  use_everyday_names(v);
  EXPECT_EQ(v(0), 100 * (8 + 5) + 2 + 4 + 16 + 3 + 3);
}

TEST_P(Renamed, TheExamplesRunByTheRenameAlone) {
  EXPECT_NEAR(heat::renamed::solve(32, 20), heat::before::solve(32, 20), 1e-12);
  EXPECT_EQ(moved(), Moved(copies_host() * 32 * 32 * 8, copies_host() * 32 * 32 * 8));

  const auto energy_of = [](auto&& simulation) {
    double energy = 0;
    for (int step = 0; step < 10; ++step) simulation.step();
    simulation.output([&](const md::Energies& sums, const auto& x) {
      energy = sums.kinetic + sums.potential + x(5).squared();
    });
    return energy;
  };
  const md::Crystal start = md::crystal(6);
  EXPECT_NEAR(energy_of(md::renamed::Simulation<>(start)),
              energy_of(md::before::Simulation<>(start)), 1e-8);
}

using RenamedMisuse = Clean;

TEST_F(RenamedMisuse, EmulatedChecksIndices) {
  wherry::set_default_space(Space::emulated);
  EXPECT_TRUE(throws<wherry::AccessError>([] { overrun(kk::View<int*>("v", 4)); },
                                          {"\"overrun\"", "the index (4) on \"v\""}));
}

TEST_F(RenamedMisuse, EmulatedRefusesAViewThatIsHeldInTwoWays) {
  wherry::set_default_space(Space::emulated);
  const HostInts v("v", 1);
  const auto both = [copy = v, &v](int i) { copy(i) = v(i) + 1; };
  EXPECT_TRUE(
      throws<wherry::AccessError>([&] { kk::parallel_for(kk::RangePolicy<HostExec>(0, 1), both); },
                                  {"\"v\" both in its own copy"}));
}

TEST_F(RenamedMisuse, EmulatedFindsAWriteThroughAPointerFromAnIndex) {
  wherry::set_default_space(Space::emulated);
  const HostInts v("v", 4);
  int* const second = &v(1);
  add_index(v);
  *second = 7;
  EXPECT_TRUE(throws<wherry::AccessError>([&] { add_index(v); },
                                          {"element (1) of \"v\"", "Call its data()"}));

  int* const table[] = {v.data()};
  const auto both = [v, rows = &table[0]](int i) { rows[0][i] = v(i) + 1; };
  EXPECT_TRUE(
      throws<wherry::AccessError>([&] { kk::parallel_for(kk::RangePolicy<HostExec>(0, 1), both); },
                                  {"element (0) of \"v\"", "through a pointer"}));
}

TEST_F(RenamedMisuse, ShapesThatDisagreeAreRefused) {
  const kk::View<int**, kk::LayoutRight> a("a", 4, 2);
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { kk::deep_copy(a, decltype(a)("b", 2, 4)); },
                                         {"\"a\"", "\"b\"", "(2, 4)"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { return kk::View<int* [3], kk::LayoutRight>(a); },
                                         {"extents or strides"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { return kk::View<int*>(kk::subview(a, kk::ALL, 0)); },
                                         {"extents or strides"}));
}

TEST_F(RenamedMisuse, APinnedDeviceViewCannotBeIndexedOnTheHost) {
  if (!has_device) GTEST_SKIP() << "needs a device";
  const kk::View<int*> inner[] = {kk::View<int*>("first", 1), kk::View<int*>("second", 1)};
  const kk::View<Kokkos::View<int*>*> views("views", 2);
  const auto staged = kk::create_mirror_view(views);
  for (int i = 0; i < 2; ++i) staged(i) = inner[i];
  kk::deep_copy(views, staged);
  use_real_views(views);
  EXPECT_TRUE(throws<wherry::AccessError>([&] { return inner[1](0); }, {"\"second\"", "pinned"}));
  EXPECT_EQ(wherry::get(inner[1])(0), 8);
}

}  // namespace moves
