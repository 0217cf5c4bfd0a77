// What `emulated` makes of an Overwrite: gaps are named, and written values never pass for gaps.

#include <limits>

#include "support/grids.hpp"

using Emulated = Clean;
using wherry::AccessError;
using wherry::Array;

namespace {
constexpr Space emulated = Space::emulated;

/// Enough elements that any one byte meets its poison many times over.
constexpr Index many = 1 << 14;

/// Calls `write(element, i)` on `emulated` for each element of an Overwrite.
template <class Source, class Write>
void overwrite_each(Source&& source, const Write& write) {
  const auto kernel = [&](auto /*exec*/, auto view) {
    for (Index i = 0; i < static_cast<Index>(view.size()); ++i) write(view(i), i);
  };
  wherry::with_views(emulated, "writes", kernel, wherry::overwrite(source));
}
}  // namespace

template <class T>
struct Skips {
  Overwrite<T*> v;
  Index skipped;
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i != skipped) v(i) = 7;
  }
};

namespace {
template <class T>
void expect_a_skipped_element_is_named() {
  std::vector<T> v(100, 1);
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_for(emulated, "skips", 100, Skips<T>{v, 42});
      },
      {"\"skips\"", "element (42) of a std::vector (Overwrite<", "unwritten"}));
  EXPECT_EQ(v, std::vector<T>(100, 1));
}
}  // namespace

TEST_F(Emulated, NamesAnUnwrittenElementOfAnySize) {
  expect_a_skipped_element_is_named<std::int8_t>();
  expect_a_skipped_element_is_named<float>();
  expect_a_skipped_element_is_named<double>();
}

TEST_F(Emulated, AnUnwrittenElementOfAnArrayKeepsItsValue) {
  const Array<double*> a("a", counting(3, 1.0));
  a.prefetch(emulated);
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_for(emulated, "short", 2, Skips<double>{a, -1});
      },
      {"element (2) of \"a\""}));
  EXPECT_EQ(memory_of(a.get()), (std::vector<double>{7, 7, 3}));
}

struct Noise {
  Overwrite<std::uint8_t*> indexed;
  Overwrite<std::uint8_t*> raw;
  Overwrite<double*> nans;
  KOKKOS_FUNCTION void operator()(Index i) const {
    indexed(i) = raw.data()[i] = static_cast<std::uint8_t>(i * 2654435761 >> 9);
    nans(i) = std::numeric_limits<double>::quiet_NaN();
  }
};

TEST_F(Emulated, TakesNoWrittenValueForAnUnwrittenOne) {
  constexpr Index n = 1 << 18;
  std::vector<std::uint8_t> indexed(n);
  std::vector<std::uint8_t> raw(n);
  std::vector<double> nans(n);
  wherry::parallel_for(emulated, "noise", n, Noise{indexed, raw, nans});
  EXPECT_EQ(indexed, raw);
  EXPECT_TRUE(std::isnan(nans.back()));

  std::vector<int> same{1, 2};
  wherry::parallel_for(emulated, "in place", 2, Copy<>{same, same});
  EXPECT_EQ(same, (std::vector{1, 2}));
}

struct FillsChannel {
  Overwrite<std::uint8_t*> channel;
  std::uint8_t value;
  KOKKOS_FUNCTION void operator()(Index i) const { channel(i) = value; }
};

TEST_F(Emulated, TakesNoBytesOfOneChannelForUnwritten) {
  const Array<std::uint8_t**> pixels("pixels", many, 4);
  for (int channel = 0; channel < 4; ++channel) {
    for (const std::uint8_t value : {0x7F, 0xF8}) {  // the bytes that make poison a NaN
      wherry::parallel_for(emulated, "fills", many,
                           FillsChannel{wherry::subview(pixels, Kokkos::ALL, channel), value});
      EXPECT_EQ(pixels.get()(many - 1, channel), value);
    }
  }
}

TEST_F(Emulated, TakesNoIntegerAmongRandomOnesForUnwritten) {
  std::vector<std::uint32_t> hashes(1024);
  overwrite_each(hashes, [](std::uint32_t& hash, Index i) {
    // Leaving one out is how writing its poison by chance would look.
    if (i != 5) hash = static_cast<std::uint32_t>(i) * 2654435761U;
  });
  EXPECT_EQ(hashes[1], 2654435761U);
}

struct Padded {
  char kind;
  double x;
  int count;
};

struct SetsMembers {
  Overwrite<Padded*> points;
  Index skipped;
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i == skipped) return;
    points(i).kind = static_cast<char>(i % 251);
    points(i).x = 1;
    points(i).count = 2;
  }
};

TEST_F(Emulated, TellsAnUnwrittenElementFromPadding) {
  std::vector<Padded> points(many);
  EXPECT_TRUE(throws<AccessError>(
      [&] {
        wherry::parallel_for(emulated, "sets", many, SetsMembers{points, many - 2});
      },
      {"element (16382)"}));
  wherry::parallel_for(emulated, "sets", many, SetsMembers{points, -1});
  EXPECT_EQ(points[252].kind, 1);
}

struct MostlyPadding {
  struct {
  } nothing;
  double x;
  unsigned flag : 1;
  double y;
  union {
    bool is_set;
    double value;
  };
};

TEST_F(Emulated, TakesNoEmptyMemberBitFieldOrSmallAlternativeForUnwritten) {
  std::vector<MostlyPadding> all(many);
  overwrite_each(all, [](MostlyPadding& each, Index) {
    each.x = each.y = 1;
    each.flag = 1;
    each.is_set = true;
  });
  EXPECT_TRUE(all.back().is_set);
}

TEST_F(Emulated, NamesAnUnwrittenMember) {
  if (!WHERRY_KNOWS_PADDING) GTEST_SKIP() << "This compiler cannot tell members from padding.";
  std::vector<Padded> points(many);
  const auto is_named = [&](char member, Index elements_in_a_row) {
    const auto write = [&](Padded& point, Index i) {
      const char left_out = i >= 99 && i < 99 + elements_in_a_row ? member : ' ';
      if (left_out != 'k') point.kind = 'p';
      if (left_out != 'x') point.x = 1;
      if (left_out != 'c') point.count = 2;
    };
    return throws<AccessError>([&] { overwrite_each(points, write); }, {"element (99)"});
  };
  EXPECT_TRUE(is_named('x', 1));
  EXPECT_TRUE(is_named('c', 2));
  EXPECT_TRUE(is_named('k', 8));
}
