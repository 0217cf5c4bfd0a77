// Built with WHERRY_CHECK_BOUNDS.

#include "support/grids.hpp"

TEST_ON_EACH_SPACE(CheckedBuild);

using wherry::AccessError;

struct Strays {
  InOut<int**> a;
  Index culprit;
  KOKKOS_FUNCTION void operator()(Index i) const { a(i, i == culprit ? 2 : 1) += 1; }
};

TEST_P(CheckedBuild, NamesAnIndexOutOfRangeAndTouchesNoOtherMemory) {
  const wherry::Array<int**> a("a", 1000, 2);
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_for(space(), "strays", 1000, Strays{a, 777});
      },
      {"\"strays\"", "index (777, 2) on \"a\"", "shape is (1000, 2)"}));
  EXPECT_EQ(a.get()(778, 0), 0);
}

TEST_P(CheckedBuild, ChecksReductionsOverBorrowedData) {
  const std::vector<int> v{1, 2, 3};
  Index sum = 0;
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_reduce(space(), "sum", wherry::Range{-1, 3}, Sum{v}, sum);
      },
      {"index (-1)"}));
  EXPECT_EQ(sum_of(space(), v), 6);
}

TEST_P(CheckedBuild, ChecksGuards) {
  const wherry::Array<int*> a("a", counting(2, 1));
  twice(space(), a);
  auto host = a.host_read();
  EXPECT_EQ(host(1), 4);
  EXPECT_TRUE(throws<AccessError>([&] { host(2); }, {"index (2)", "\"a\" has the shape (2)"}));
  host.release();
  EXPECT_TRUE(throws<AccessError>([&] { host(0); }, {"after its release"}));
}
