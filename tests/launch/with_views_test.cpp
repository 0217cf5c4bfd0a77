#include <memory>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(WithViews);

template <class View>
struct Increment {
  View v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += 1; }
};

TEST_P(WithViews, GivesAGenericFunctionRealViewsOnTheSpace) {
  std::vector<int> v{1, 2};
  const auto increment = [](const auto& exec, const auto& view) {
    using Exec = std::decay_t<decltype(exec)>;
    using View = std::decay_t<decltype(view)>;
    static_assert(std::is_same_v<typename View::memory_space, typename Exec::memory_space>);
    Kokkos::parallel_for("increment", Kokkos::RangePolicy<Exec>(exec, 0, view.size()),
                         Increment<View>{view});
    return std::make_unique<std::size_t>(view.size());
  };
  EXPECT_EQ(*wherry::with_views(space(), "increment", increment, wherry::inout(v)), 2U);
  EXPECT_EQ(v, (std::vector{2, 3}));
  EXPECT_EQ(moved(), Moved(8 * copies_host(), 8 * copies_host()));
}

TEST_P(WithViews, DefaultsToKokkossSpaceAndItsLayoutUnlessOneIsNamed) {
  wherry::set_default_space(space());
  const auto rows = counted(HostView<int**>("rows", 2, 3));
  const DeviceView<int**, Kokkos::LayoutLeft> columns("columns", 2, 3);
  wherry::with_views(
      "copy",
      [](const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<const int**>& from,
         const Kokkos::View<int**, Kokkos::LayoutLeft>& to) { Kokkos::deep_copy(exec, to, from); },
      wherry::in(rows), Overwrite<int**, Kokkos::LayoutLeft>(columns));
  EXPECT_EQ(memory_of(columns), (std::vector{0, 3, 1, 4, 2, 5}));
}

TEST_P(WithViews, MayLaunchInTurnAndReturnAReference) {
  std::vector<int> v{1, 2};
  static int marker = 0;
  const auto twice = [&](const auto& exec, const auto& view) -> int& {
    wherry::parallel_for(exec, "twice", 2, Double<>{view});
    return marker;
  };
  EXPECT_EQ(&wherry::with_views(space(), "outer", twice, wherry::inout(v)), &marker);
  EXPECT_EQ(v, (std::vector{2, 4}));
}

TEST_P(WithViews, AfterAnExceptionKeepsWritesAndNeverCopiesBackUnsetMemory) {
  std::vector<int> updated{1, 2};
  std::vector<int> untouched{3, 4};
  const auto fails = [](const auto& exec, const auto& first, const auto& /*second*/) {
    wherry::parallel_for(exec, "twice", 1, Double<>{first});
    throw std::logic_error("halfway");
  };
  EXPECT_THROW(wherry::with_views(space(), "fails", fails, wherry::inout(updated),
                                  wherry::overwrite(untouched)),
               std::logic_error);
  EXPECT_EQ(updated, (std::vector{2, 2}));
  EXPECT_EQ(untouched, (std::vector{3, 4}));
}

TEST_P(WithViews, ReachingPastALentCopyToItsSourceIsAnError) {
  std::vector<int> v{1, 2};
  const auto inside = [&](const auto& /*exec*/, const auto& /*view*/) {
    const auto launch = [&] { wherry::parallel_for(space(), "inner", 2, Double<>{v}); };
    if (copies_host() == 0) return launch();
    EXPECT_TRUE(throws(launch, {"\"inner\"", "inside a with_views", "Use the View"}));
    EXPECT_TRUE(throws([&] { wherry::get(v); }, {"a std::vector", "inside a with_views"}));
  };
  wherry::with_views(space(), "outer", inside, wherry::inout(v));
  EXPECT_EQ(v[1], copies_host() == 1 ? 2 : 4);
}

TEST_P(WithViews, AnArrayShowsTheWritesSoFarAndRefusesWritesElsewhere) {
  const wherry::Array<int*> tracked("tracked", 2);
  const Space other = space() == Space::emulated ? wherry::default_space() : Space::emulated;
  const auto inside = [&](const auto& exec, const auto& view) {
    for (const int value : {7, 9}) {
      Kokkos::deep_copy(exec, view, value);
      EXPECT_EQ(tracked.get()(1), value);
    }
    wherry::parallel_for(space(), "same side", 2, Double<>{tracked});
    EXPECT_TRUE(throws([&] { wherry::parallel_for(other, "elsewhere", 2, Double<>{tracked}); },
                       {"\"tracked\"", "inside a with_views"}));
  };
  wherry::with_views(space(), "outer", inside, wherry::overwrite(tracked));
  EXPECT_EQ(tracked.get()(1), 18);
}
