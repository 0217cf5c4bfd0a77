#include <gtest/gtest.h>

#include "info/facts.hpp"

namespace {

using wherry::cli::advice_on;
using wherry::detail::Devices;

std::string verdict(const Devices& devices) {
  const auto advice = advice_on(devices);
  return !advice ? "fine" : advice->kind + std::string(advice->is_fatal ? ", fatal" : "");
}

Devices built_for(int architecture, int found, bool runs_on_later_ones) {
  return {13000, 13000, architecture, runs_on_later_ones, {{"GPU", found, 1, 1}}, ""};
}

}  // namespace

TEST(Advice, NamesWhatIsMissing) {
  EXPECT_EQ(verdict({0, 13000, 90, false, {}, "no driver"}), "no driver, fatal");
  EXPECT_EQ(verdict({12040, 13000, 90, false, {}, "too old"}), "old driver, fatal");
  EXPECT_EQ(verdict({13000, 13010, 90, false, {}, "none"}), "no device, fatal");
}

TEST(Advice, KnowsWhichArchitecturesKokkosStartsOn) {
  EXPECT_EQ(verdict(built_for(90, 90, false)), "fine");
  EXPECT_EQ(verdict(built_for(80, 86, false)), "other architecture");
  EXPECT_EQ(verdict(built_for(80, 90, true)), "other architecture");
  EXPECT_EQ(verdict(built_for(80, 90, false)), "other architecture, fatal");
  EXPECT_EQ(verdict(built_for(90, 89, true)), "other architecture, fatal");
  EXPECT_EQ(advice_on(built_for(90, 89, true))
                .value()
                .cure.find("Build with -DCMAKE_CUDA_ARCHITECTURES=89"),
            0U);
}
