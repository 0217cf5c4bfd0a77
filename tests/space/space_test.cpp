#include "support/kernels.hpp"

using Spaces = Clean;

namespace {
bool is_available(Space space) {
  const auto all = wherry::available_spaces();
  return std::find(all.begin(), all.end(), space) != all.end();
}
}  // namespace

TEST_F(Spaces, TheDefaultIsTheConfiguredBackEnd) {
  EXPECT_STREQ(wherry::space_name(wherry::default_space()), WHERRY_TEST_BACKEND);
}

TEST_F(Spaces, TheListEndsWithTheBackEndAndEmulated) {
  const auto all = wherry::available_spaces();
  ASSERT_GE(all.size(), 2U);
  EXPECT_TRUE(std::is_sorted(all.begin(), all.end()));
  EXPECT_EQ(all.back(), Space::emulated);
  EXPECT_EQ(all[all.size() - 2], wherry::default_space());
}

TEST_F(Spaces, OneThatIsNotBuiltInIsAnErrorThatListsTheOthersAndTheFlag) {
  const Space before = wherry::default_space();
  const std::string first = wherry::space_name(wherry::available_spaces().front());
  std::vector<int> v{1};
  int missing = 0;
  for (const Space space : {Space::serial, Space::openmp, Space::cuda}) {
    if (is_available(space)) continue;
    ++missing;
    const std::string name = wherry::space_name(space);
    const std::string flag = space > before ? "-DWHERRY_BACKEND=" + name : "-DKokkos_ENABLE_";
    EXPECT_TRUE(
        throws<wherry::SpaceError>([&] { wherry::set_default_space(space); },
                                   {"asks for " + name, "only " + first, "emulated", flag}));
    EXPECT_TRUE(
        throws<wherry::SpaceError>([&] { wherry::parallel_for(space, "twice", 1, Double<>{v}); },
                                   {"\"twice\"", "asks for " + name, flag}));
  }
  EXPECT_EQ(wherry::default_space(), before);
  EXPECT_EQ(v[0], 1);
  if (missing == 0) GTEST_SKIP() << "every space is built in";
}

TEST_F(Spaces, AValueOutsideTheEnumIsAnError) {
  EXPECT_TRUE(throws([] { wherry::set_default_space(static_cast<Space>(9)); },
                     {"9 is not a wherry::Space"}));
}
