#include "support/kernels.hpp"

TEST_ON_EACH_DEVICE(Eviction);

using wherry::Array;

namespace {
constexpr Index n = 1000;
constexpr Index bytes = 4 * n;

Array<int*> ones(const std::string& label, Index size = n) {
  return {label, std::vector<int>(size, 1)};
}
}  // namespace

TEST_P(Eviction, AWorkingSetOfTwiceTheLimitFinishes) {
  wherry::set_device_memory_limit(4 * bytes);
  std::vector<Array<int*>> arrays;
  arrays.reserve(8);
  for (int i = 0; i < 8; ++i) arrays.push_back(ones('a' + std::to_string(i)));
  for (int round = 0; round < 5; ++round) {
    for (const Array<int*>& a : arrays) twice(space(), a);
  }
  for (const Array<int*>& a : arrays) EXPECT_EQ(memory_of(a.get()), std::vector<int>(n, 32));
  EXPECT_TRUE(holds(report_text(),
                    {"to make room for \"a4\"", "repeated evictions", "WHERRY_DEVICE_MEMORY"}));
}

TEST_P(Eviction, TakesTheLeastRecentlyUsedAndCopiesOnlyWhatTheHostLacks) {
  wherry::set_device_memory_limit(2 * bytes);
  const Array<int*> written = ones("written");
  const Array<int*> read = ones("read");
  const Array<int*> third("third", n);
  EXPECT_EQ(sum_of(space(), read), n);
  twice(space(), written);
  moved();
  twice(space(), third);
  twice(space(), written);
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(sum_of(space(), read), n);
  EXPECT_EQ(moved(), Moved(bytes, bytes));
  EXPECT_EQ(sum_of(space(), written), 4 * n);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Eviction, MakesRoomForBorrowedDataAndTakesResidentData) {
  wherry::set_device_memory_limit(bytes);
  std::vector<int> kept(n, 1);
  std::vector<int> borrowed(n, 1);
  wherry::Resident keep(kept);
  for (int round = 0; round < 2; ++round) {
    twice(space(), kept);
    twice(space(), borrowed);
  }
  keep.release();
  EXPECT_EQ(kept, std::vector<int>(n, 4));
  EXPECT_EQ(borrowed, kept);
}

TEST_P(Eviction, ALaunchThatCannotFitNamesTheSizesAndLosesNothing) {
  wherry::set_device_memory_limit(3 * bytes);
  const Array<int*> bystander = ones("bystander");
  const Array<int*> from = ones("from", 2 * n);
  const Array<int*> to = ones("to", 2 * n);
  twice(space(), bystander);
  twice(space(), from);
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      [&] {
        wherry::parallel_for(space(), "copy", 2 * n, Copy<>{from, to});
      },
      {"\"copy\"", "needs 8 kB", "\"to\"", "of the 12 kB", "largest holders are \"from\" (8 kB)"}));
  EXPECT_EQ(sum_of(space(), bystander), 2 * n);
  EXPECT_EQ(sum_of(space(), from), 4 * n);
  EXPECT_EQ(sum_of(space(), to), 2 * n);
  EXPECT_THROW(wherry::set_device_memory_limit(-1), wherry::Error);
}

TEST_P(Eviction, SparesWhatWithViewsHasLent) {
  wherry::set_device_memory_limit(bytes);
  const Array<int*> lent = ones("lent");
  const Array<int*> other = ones("other");
  const auto wants_more = [&](const auto&, const auto&) { twice(space(), other); };
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      [&] { wherry::with_views(space(), "lends", wants_more, wherry::inout(lent)); },
      {"\"lent\" (4 kB)"}));
  EXPECT_EQ(sum_of(space(), lent) + sum_of(space(), other), 2 * n);
}

TEST_P(Eviction, LetsAnArrayGrowThatFitsOnlyOnce) {
  wherry::set_device_memory_limit(bytes + 4);
  const Array<int*> a = ones("a");
  twice(space(), a);
  a.resize(n + 1);
  EXPECT_EQ(sum_of(space(), a), 2 * n);
}

TEST_P(Eviction, LeavesAHostGuardsPartAlone) {
  wherry::set_device_memory_limit(bytes);
  const Array<int*> a = ones("a");
  twice(space(), a);
  {
    const auto first = wherry::subview(a, 0).host_write();
    first() = 100;
    twice(space(), ones("other"));
    first() += 2;
  }
  EXPECT_EQ(sum_of(space(), a), 2 * n + 100);
}

TEST_P(Eviction, ADeepCopyFallsBackOnTheHost) {
  wherry::set_device_memory_limit(bytes);
  const Array<int*> a = ones("a");
  twice(space(), a);
  EXPECT_EQ(sum_of(space(), Array<int*>("copy", a)), 2 * n);
}

TEST_P(Eviction, TakesWhatIsLentOnTheHostOnly) {
  wherry::set_device_memory_limit(bytes);
  const Array<int*> lent = ones("lent");
  const Array<int*> other = ones("other");
  twice(space(), lent);
  const auto body = [&](const auto&, const auto& view) {
    view(0) += 5;
    twice(space(), other);
  };
  wherry::with_views(HostExec{}, "lends", body, wherry::inout(lent));
  EXPECT_EQ(sum_of(space(), lent) + sum_of(space(), other), 4 * n + 5);
}
