#include <thread>

#include "support/kernels.hpp"

using wherry::Mismatch;
using Mismatches = Clean;

TEST_F(Mismatches, TheErrorNamesTheWorkunitTheDataBothSpacesTheCallSiteAndTheCures) {
  const HostView<double*> v("v", 10'000'000);
  const std::string home =
      wherry::space_name(wherry::default_space() == Space::serial ? Space::serial : Space::openmp);
  wherry::set_mismatch(Mismatch::error);
  const int line = __LINE__ + 1;
  const auto call = [&] { wherry::parallel_for(Space::emulated, "sin", 1, Double<double>{v}); };
  EXPECT_TRUE(throws<wherry::MismatchError>(
      call, {"wherry: workunit \"sin\" (mismatch_test.cpp:" + std::to_string(line) +
             ") runs on emulated, but \"v\" (InOut<double*>, 80 MB) lives in HostSpace,\n"
             "and copies are off (Mismatch::error). Any of these fixes it:\n"
             "  keep it on the device    wherry::Array<double*> a(\"v\", v);   // a.get() brings "
             "it back\n"
             "  run where it lives       wherry::parallel_for(wherry::Space::" +
             home +
             ", ...)\n"
             "  allow the copy           wherry::set_mismatch(wherry::Mismatch::copy)"}));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_F(Mismatches, AnErrorChangesNothingAndTheLibraryGoesOn) {
  std::vector<int> v{1, 2};
  const auto call = [&] { wherry::parallel_for(Space::emulated, "twice", 2, Double<>{v}); };
  {
    const wherry::MismatchScope strict(Mismatch::error);
    EXPECT_TRUE(throws(call, {"a std::vector (InOut<int*>, 8 bytes)"}));
  }
  EXPECT_EQ(v, (std::vector{1, 2}));
  call();
  EXPECT_EQ(v, (std::vector{2, 4}));
}

TEST_F(Mismatches, ScopesNestAndBelongToTheirThread) {
  std::vector<int> v{1};
  const auto call = [&] { wherry::parallel_for(Space::emulated, "twice", 1, Double<>{v}); };
  const wherry::MismatchScope strict(Mismatch::error);
  {
    const wherry::MismatchScope lenient(Mismatch::copy);
    call();
  }
  EXPECT_THROW(call(), wherry::MismatchError);
  if (wherry::available_spaces().front() == Space::serial) {
    std::thread(call).join();
    EXPECT_EQ(v[0], 4);
  }
}

TEST_F(Mismatches, WarningsCopyAndThinOut) {
  const HostView<double*> v("noisy", 1);
  wherry::set_mismatch(Mismatch::warn);
  testing::internal::CaptureStderr();
  for (int i = 0; i < 150; ++i) {
    wherry::parallel_for(Space::emulated, "step " + std::to_string(i), 1, Double<double>{v});
  }
  const std::string output = testing::internal::GetCapturedStderr();

  int warnings = 0;
  for (auto at = output.find("warning:"); at != std::string::npos;
       at = output.find("wherry: warning:", at + 1))
    ++warnings;
  EXPECT_EQ(warnings, 3) << output;
  EXPECT_NE(output.find("\"noisy\" (InOut<double*>, 8 bytes) lives in HostSpace"),
            std::string::npos);
  EXPECT_NE(output.find("for 100 launches"), std::string::npos);
  EXPECT_EQ(moved(), Moved(1200, 1200));
}

TEST_F(Mismatches, ALayoutCopyIsOneTooAndHasItsOwnCure) {
  const auto column = Kokkos::subview(HostView<int**>("grid", 4, 3), Kokkos::ALL, 1);
  wherry::set_mismatch(Mismatch::error);
  EXPECT_TRUE(throws(
      [&] {
        wherry::parallel_for(HostExec{}, "twice", 4, Double<int, Kokkos::LayoutLeft>{column});
      },
      {"\"grid\" (InOut<int*, Kokkos::LayoutLeft>, 16 bytes)", "strides (3)", "state no layout"}));
}

TEST_F(Mismatches, TrackedDataDataInPlaceAndGetAreNone) {
  wherry::set_mismatch(Mismatch::error);
  const wherry::Array<int*> tracked("tracked", counting(3, 1));
  wherry::parallel_for(Space::emulated, "twice", 3, Double<>{tracked});
  EXPECT_EQ(tracked.get()(2), 6);

  const auto in_place = counted(DeviceView<int*>("in place", 3));
  wherry::parallel_for(Kokkos::DefaultExecutionSpace{}, "twice", 3, Double<>{in_place});
  EXPECT_EQ(wherry::get(in_place)(2), 4);
}

TEST_F(Mismatches, LabelsStayPlainText) {
  const HostView<int*> v("a\x1b[31m%s", 1);
  wherry::set_mismatch(Mismatch::error);
  EXPECT_TRUE(throws([&] { wherry::parallel_for(Space::emulated, "two\nlines", 1, Double<>{v}); },
                     {R"("two\x0alines")", R"("a\x1b[31m%s")"}));
}

TEST_F(Mismatches, TransfersCountBytesAndCopiesEachWay) {
  const std::vector<int> from(10);
  std::vector<int> to(10);
  wherry::parallel_for(Space::emulated, "copy", 10, Copy<>{from, to});
  wherry::parallel_for(Space::emulated, "twice", 10, Double<>{to});
  Index sum = 0;
  wherry::parallel_reduce(Space::emulated, "sum", 10, Sum{to}, sum);
  const wherry::Transfers totals = wherry::transfers();
  EXPECT_EQ(totals.to_device_bytes, 120U);
  EXPECT_EQ(totals.to_device_copies, 3U);
  EXPECT_EQ(totals.to_host_bytes, 80U);
  EXPECT_EQ(totals.to_host_copies, 2U);
  wherry::reset_transfers();
  EXPECT_EQ(wherry::transfers().to_device_copies, 0U);
}
