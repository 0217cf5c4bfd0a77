#pragma once

// The programs of this folder are compiled twice, against Kokkos and against wherry::kokkos.

#include <Kokkos_DualView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_UnorderedMap.hpp>
#include <random>
#include <wherry/kokkos.hpp>

#include "support/spaces.hpp"

/// All that a program has seen. Its arithmetic is exact, so the order of a sum does not matter.
struct Seen {
  std::vector<double> values;

  template <class... Numbers>
  void operator()(const Numbers&... numbers) {
    (values.push_back(static_cast<double>(numbers)), ...);
  }
};

inline std::vector<double> seen_by(void (*program)(Seen&)) {
  Seen seen;
  program(seen);
  return seen.values;
}

/// It is right under Kokkos, so unless it holds raw Views, `mismatch` can be `error`.
#define TEST_BOTH_WAYS(program, mismatch)                                                        \
  TEST_P(BothWays, program) {                                                                    \
    const std::vector<double> expected = seen_by(plain::program);                                \
    ASSERT_FALSE(expected.empty());                                                              \
    wherry::set_default_space(space());                                                          \
    if (!has_device || space() == Space::cuda) wherry::set_mismatch(wherry::Mismatch::mismatch); \
    EXPECT_EQ(seen_by(renamed::program), expected);                                              \
  }
