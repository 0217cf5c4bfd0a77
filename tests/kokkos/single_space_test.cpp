// Compiled with WHERRY_SINGLE_SPACE.

#include <wherry/kokkos.hpp>

#include "support/spaces.hpp"

namespace kk = wherry::kokkos;

struct AddIndex {
  kk::View<int*> v;
  KOKKOS_FUNCTION void operator()(int i) const { v(i) += i; }
};

/// Reaches its View as a host code does through `this`.
struct AddThroughPointer {
  const kk::View<int*, kk::HostSpace>* v;
  kk::View<int*, kk::HostSpace> steps;
  void operator()(int i) const { (*v)(i) += steps(i); }
};

using SingleSpace = Clean;

TEST_F(SingleSpace, EveryLaunchStaysOnTheConfiguredSpace) {
  wherry::set_default_space(Space::emulated);
  const AddIndex add{kk::View<int*>("v", 10)};
  kk::deep_copy(add.v, 1);
  kk::parallel_for("renamed", 10, add);
  wherry::parallel_for("own", 10, add);
  EXPECT_TRUE(holds(report_text(), {"no data has moved", "\"own\"", "\"renamed\"",
                                    "not emulated: WHERRY_SINGLE_SPACE"}));
  EXPECT_EQ(add.v(9), 19);
  EXPECT_TRUE(
      throws<wherry::SpaceError>([&] { wherry::parallel_for(Space::emulated, "named", 10, add); },
                                 {"asked to run on emulated, but WHERRY_SINGLE_SPACE"}));
}

TEST_F(SingleSpace, AViewThatAnotherSpaceHasUsedIsRightThroughAPointer) {
  const kk::View<int*, kk::HostSpace> v("v", 10);
  const kk::View<int*, kk::HostSpace> steps("steps", 10);
  kk::deep_copy(steps, 2);
  wherry::with_views(
      Space::emulated, "elsewhere", [](const auto& /*exec*/, const auto& view) { view(9) = 5; },
      wherry::inout(v));
  kk::parallel_for(kk::RangePolicy<HostExec>(0, 10), AddThroughPointer{&v, steps});
  EXPECT_EQ(v(9), 7);
}
