#include "kokkos/both_ways.hpp"

namespace plain {
namespace kk = Kokkos;
#include "kokkos/programs/views.hpp"
// These use those.
#include "kokkos/programs/launches.hpp"
}  // namespace plain

namespace renamed {
namespace kk = wherry::kokkos;
#include "kokkos/programs/views.hpp"  // NOLINT(readability-duplicate-include)
// These use those.
#include "kokkos/programs/launches.hpp"  // NOLINT(readability-duplicate-include)
}  // namespace renamed

TEST_ON_EACH_SPACE(BothWays);

TEST_BOTH_WAYS(CopiesShareAndSwap, error)
TEST_BOTH_WAYS(Subviews, error)
TEST_BOTH_WAYS(StatedStridesAndUnmanaged, error)
TEST_BOTH_WAYS(KeptPointer, error)
TEST_BOTH_WAYS(RealViewsBothWays, error)
TEST_BOTH_WAYS(PlainKokkosLaunch, error)
TEST_BOTH_WAYS(ElementsAreConstructed, error)
TEST_BOTH_WAYS(MirrorsResizeAndRealloc, error)
TEST_BOTH_WAYS(DualViews, error)
TEST_BOTH_WAYS(RandomSteps, error)
TEST_BOTH_WAYS(Signatures, error)
TEST_BOTH_WAYS(OwnReducerAndUnqualifiedCalls, error)
TEST_BOTH_WAYS(Boxes, error)
TEST_BOTH_WAYS(TeamLambda, error)
TEST_BOTH_WAYS(TeamFunctorOfAnySize, error)
TEST_BOTH_WAYS(ClassWithTagsAndAMirror, error)
TEST_BOTH_WAYS(HostKernels, error)
TEST_BOTH_WAYS(Sorting, error)
TEST_BOTH_WAYS(ScatterMapAndRandom, copy)

struct DerivedDual : Kokkos::DualView<int*> {};
static_assert(!renamed::kk::is_dual_view_v<DerivedDual> &&
              renamed::kk::is_dual_view_v<const renamed::kk::DualView<int*>> &&
              renamed::kk::is_dual_view_v<Kokkos::DualView<int*>> &&
              !renamed::kk::is_dual_view_v<renamed::kk::View<int*>>);

struct AddReciprocal {
  void operator()(int i, double& sum) const { sum += 1.0 / (1 + i); }
};

TEST_F(Clean, ARenamedSumOnTheHostHasTheBitsOfKokkoss) {
  for (const int count : {1, 7, 1000, 12'345, 100'003}) {
    const Kokkos::RangePolicy<HostExec> range(3, 3 + count);
    double expected = 0;
    double sum = 0;
    Kokkos::parallel_reduce(range, AddReciprocal{}, expected);
    renamed::kk::parallel_reduce(range, AddReciprocal{}, sum);
    EXPECT_EQ(sum, expected) << count;
  }
}

TEST_P(BothWays, RandomStepsWithRoomForThreeGrids) {
  const std::vector<double> expected = seen_by(plain::RandomSteps);
  wherry::set_default_space(space());
  wherry::set_device_memory_limit(sizeof(int) * 3 * 11 * 6);
  EXPECT_EQ(seen_by(renamed::RandomSteps), expected);
  EXPECT_EQ(report_text().find("evicted") != std::string::npos, copies_host() == 1);
}
