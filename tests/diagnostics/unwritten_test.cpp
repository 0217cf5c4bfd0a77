// What `emulated` makes of an Overwrite: gaps are named, and written values never pass for gaps.

#include <cstring>
#include <limits>
#include <optional>
#include <variant>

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
  const auto kernel = [&](const auto& /*exec*/, const auto& view) {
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

TEST_F(Emulated, TakesNoConstantForUnwrittenAtAnyStride) {
  for (const Index width : {3904, 3948}) {  // where a multiplicative hash hardly changes
    const Array<std::uint8_t**> image("image", 512, width);
    const auto column = wherry::subview(image, Kokkos::ALL, 1);
    for (int launch = 0; launch < 50; ++launch) {
      wherry::parallel_for(emulated, "fills", 512, FillsChannel{column, 255});
    }
    EXPECT_EQ(column.get()(511), 255);
  }
}

struct FillsRows {
  Overwrite<std::uint8_t**> image;
  KOKKOS_FUNCTION void operator()(Index i) const { memset(&image(i, 0), 200, image.extent(1)); }
};

TEST_F(Emulated, TakesNoRowWrittenThroughAPointerForUnwritten) {
  const Array<std::uint8_t**> image("image", 128, 128);
  wherry::parallel_for(emulated, "rows", 128, FillsRows{image});
  EXPECT_EQ(image.get()(127, 127), 200);
  EXPECT_TRUE(throws<AccessError>(
      [&] { wherry::parallel_for(emulated, "rows", 127, FillsRows{image}); }, {"unwritten"}));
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
  int id;
  int count;
};

struct SetsMembers {
  Overwrite<Padded*> points;
  Index skipped;
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (i == skipped) return;
    points(i).kind = static_cast<char>(i % 251);
    points(i).x = 1;
    points(i).id = points(i).count = 2;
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
  int : 32;
  double y;
};

TEST_F(Emulated, TakesNoEmptyMemberOrBitFieldForUnwritten) {
  std::vector<MostlyPadding> all(many);
  overwrite_each(all, [](MostlyPadding& each, Index) {
    each.x = each.y = 1;
    each.flag = 1;
  });
  EXPECT_EQ(all.back().y, 1);
}

struct Tagged {
  bool is_set;
  union {
    char letter;
    double values[2];
  };
};

TEST_F(Emulated, TakesNoUnusedAlternativeForUnwritten) {
  std::vector<Tagged> tagged(many);
  overwrite_each(tagged, [](Tagged& each, Index) { each.is_set = false; });
  EXPECT_FALSE(tagged.back().is_set);

  std::vector<std::optional<double>> optionals(many, 1.0);
  overwrite_each(optionals, [](auto& each, Index) { each = std::optional<double>(); });
  EXPECT_FALSE(optionals.back());

  std::vector<std::variant<char, Padded>> variants(many);
  overwrite_each(variants, [](auto& each, Index) { each = std::variant<char, Padded>('v'); });
  EXPECT_EQ(std::get<char>(variants.back()), 'v');
}

TEST_F(Emulated, NamesAGapAmongElementsWhoseMembersAreUnknown) {
  std::vector<Tagged> tagged(200);
  const auto skips_64 = [](Tagged& each, Index i) {
    if (i < 100 || i >= 164) each.is_set = false;
  };
  EXPECT_TRUE(throws<AccessError>([&] { overwrite_each(tagged, skips_64); }, {"element (131)"}));
}

TEST_F(Emulated, NamesAnUnwrittenImaginaryPart) {
  std::vector<std::complex<double>> numbers(3);
  const auto sets_real = [](auto& number, Index) { number.real(1); };
  EXPECT_TRUE(throws<AccessError>([&] { overwrite_each(numbers, sets_real); }, {"element (0)"}));
}

TEST_F(Emulated, NamesAnUnwrittenMember) {
  if (!WHERRY_SEES_MEMBERS) GTEST_SKIP() << "This compiler cannot tell members from padding.";
  std::vector<Padded> points(200);
  const auto is_named = [&](char member, Index elements_in_a_row) {
    const auto write = [&](Padded& point, Index i) {
      const char left_out = i >= 100 && i < 100 + elements_in_a_row ? member : ' ';
      point.id = 3;
      if (left_out != 'k') point.kind = 'p';
      if (left_out != 'x') point.x = 1;
      if (left_out != 'c') point.count = 2;
    };
    // Any element of the gap will do. A chance match before it shifts the choice by one.
    const auto launch = [&] { overwrite_each(points, write); };
    return throws<AccessError>(launch, {elements_in_a_row == 1 ? "element (100)" : "element (10"});
  };
  EXPECT_TRUE(is_named('x', 1));
  EXPECT_TRUE(is_named('c', 8));
  EXPECT_TRUE(is_named('k', 8));
}

struct Nothing {};
struct HoldsNothing {
  Nothing first;
  Nothing more[2];
};

TEST_F(Emulated, AnEmptyStructHasNothingToLeaveUnwritten) {
  const auto assigns = [](auto& each, Index) { each = {}; };
  std::vector<Nothing> nothings(200);
  EXPECT_NO_THROW(overwrite_each(nothings, assigns));
  std::vector<HoldsNothing> holders(200);
  EXPECT_NO_THROW(overwrite_each(holders, assigns));
}
