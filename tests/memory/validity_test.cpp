#include "tracking/validity/validity.hpp"

#include <gtest/gtest.h>

#include <random>

namespace validity_test {

using namespace wherry::detail;

constexpr std::int64_t side = 6;

template <class Visit>
void for_each_point(const Box& box, const Visit& visit) {
  for (auto k = box.lower[2]; k < box.upper[2]; ++k) {
    for (auto j = box.lower[1]; j < box.upper[1]; ++j) {
      for (auto i = box.lower[0]; i < box.upper[0]; ++i) visit((k * side + j) * side + i);
    }
  }
}

TEST(Validity, AgreesWithAStateForEachElement) {
  std::mt19937 random(16);
  const WriterRef writers[] = {nullptr, make_writer("one"), make_writer("another")};
  for (int rank = 0; rank <= 3; ++rank) {
    Box whole;
    std::fill_n(whole.upper.begin(), rank, side);
    const auto any_box = [&] {
      Box box;
      for (int d = 0; d < rank; ++d) {
        const auto [lower, upper] = std::minmax({random() % side, random() % side});
        box.lower[d] = static_cast<std::int64_t>(lower);
        box.upper[d] = static_cast<std::int64_t>(upper + 1);
        if (random() % 3 == 0) std::tie(box.lower[d], box.upper[d]) = std::pair(0, side);
      }
      return box;
    };
    Validity validity(whole, {});
    std::vector<State> expected(whole.volume());
    for (int step = 0; step < 1500; ++step) {
      const State given{State::bit(random() % 4 == 0 ? Side::host : Side::device),
                        writers[random() % 3]};
      const auto change = [&, is_copy = random() % 3 == 0](const State& state) {
        return is_copy ? State{state.sides | given.sides, state.writer} : given;
      };
      const Box changed = any_box();
      validity.update(changed, change);
      for_each_point(changed,
                     [&](std::int64_t point) { expected[point] = change(expected[point]); });

      const Box asked = any_box();
      std::vector<int> unvisited(expected.size());
      for_each_point(asked, [&](std::int64_t point) { ++unvisited[point]; });
      validity.for_each(asked, [&](const Box& box, const State& state) {
        for_each_point(
            box, [&](std::int64_t point) { unvisited[point] -= state == expected[point] ? 1 : 9; });
      });
      ASSERT_EQ(unvisited, std::vector<int>(expected.size()))
          << "rank " << rank << ", step " << step;

      const auto all = [&](const auto& test) {
        return std::all_of(expected.begin(), expected.end(), test);
      };
      ASSERT_EQ(validity.uniform() != nullptr,
                all([&](const State& state) { return state == expected[0]; }));
      ASSERT_EQ(validity.is_current_on(Side::device),
                all([](const State& state) { return state.is_current_on(Side::device); }));
      ASSERT_EQ(validity.is_only_on(Side::device),
                all([](const State& state) { return state.sides == State::bit(Side::device); }));
    }
  }
}

}  // namespace validity_test
