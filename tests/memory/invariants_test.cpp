// Each breaks an invariant on purpose, to show that a debug or sanitizer build notices.

#include "base/invariant.hpp"
#include "support/spaces.hpp"
#include "tracking/in_place.hpp"
#include "tracking/replicas.hpp"

namespace invariants_test {

using namespace wherry::detail;

class Invariants : public Clean {
  void SetUp() override {
    Clean::SetUp();
    if (!checks_invariants) GTEST_SKIP() << "only a debug or sanitizer build asserts them";
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }
};

TEST_F(Invariants, OfPoolsAreAsserted) {
  const auto give_back_twice = [] {
    Block* const block = pool(Side::host).take("twice", 64, backend(Side::host).default_queue());
    pool(Side::host).give_back(block);
    pool(Side::host).give_back(block);
  };
  EXPECT_DEATH(give_back_twice(), "internal error at .*pool.cpp");
}

TEST_F(Invariants, OfClaimsAreAsserted) {
  std::vector<Claim> never_taken(1);
  EXPECT_DEATH(release_claims(never_taken, nullptr), "internal error at .*claims.cpp");
  EXPECT_DEATH(withdraw(), "internal error at .*in_place.cpp");
}

TEST_F(Invariants, OfTrackingAreAsserted) {
  const std::int64_t count = 4;
  Replicas lost({"lost", true, 4, 0}, make_region(1, 1, &count, Order::right), Side::host,
                {0, make_writer("nobody")});
  EXPECT_DEATH(lost.refresh({lost.grid().whole()}, backend(Side::host).default_queue(), "reader"),
               "internal error at .*replicas.cpp");
}

}  // namespace invariants_test
