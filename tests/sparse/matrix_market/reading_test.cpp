#include <cmath>
#include <limits>

#include "support.hpp"

namespace {

using Reals = std::vector<double>;
using Indices = std::vector<std::int64_t>;

TEST(Reading, GivesTheFilesEntriesAndThenTheirMirrorImages) {
  const MemoryFile file(file_of("coordinate real symmetric\n2 2 2\n2 1 3\n1 1 2\n"));
  mm::Reader reader(file.path());
  EXPECT_EQ(reader.header().symmetry, mm::Symmetry::symmetric);
  EXPECT_EQ(reader.header().entries, 2);
  EXPECT_TRUE(are_identical(reader.coo<float>(), {2, 2, {1, 0, 0}, {0, 0, 1}, {3, 2, 3}}));
  EXPECT_TRUE(fails_with<wherry::Error>("already", [&] { reader.coo<float>(); }));
}

TEST(Reading, KnowsEveryFormatFieldAndSymmetry) {
  const std::pair<const char*, std::vector<Complex>> cases[] = {
      {"coordinate real symmetric\n2 2 2\n1 1 2\n2 1 3\n", {2, 3, 3, 0}},
      {"coordinate real symmetric\n2 2 1\n1 2 3\n", {0, 3, 3, 0}},
      {"coordinate real skew-symmetric\n2 2 2\n2 1 3\n1 1 0\n", {0, -3, 3, 0}},
      {"coordinate real hermitian\n2 2 1\n2 1 3\n", {0, 3, 3, 0}},
      {"coordinate integer general\n1 2 3\n1 2 -7\n1 1 +01\n1 2 3\n", {1, -4}},
      {"coordinate pattern symmetric\n2 2 1\n2 1\n", {0, 1, 1, 0}},
      {"coordinate complex symmetric\n2 2 1\n2 1 1 2\n", {0, {1, 2}, {1, 2}, 0}},
      {"coordinate complex skew-symmetric\n2 2 1\n2 1 1 2\n", {0, {-1, -2}, {1, 2}, 0}},
      {"coordinate complex hermitian\n2 2 2\n2 1 1 2\n2 2 3 4\n", {0, {1, -2}, {1, 2}, {3, 4}}},
      {"coordinate real general\n1 1 0\n", {0}},
      {"array real general\n2 3\n1\n2\n3\n4\n5\n6\n", {1, 3, 5, 2, 4, 6}},
      {"array integer symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3}},
      {"array real skew-symmetric\n3 3\n1\n2\n3\n", {0, -1, -2, 1, 0, -3, 2, 3, 0}},
      {"array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", {1, {2, -3}, {2, 3}, 4}},
      {"coordinate symmetric\n2 2 1\n2 1 3.5\n", {0, 3.5, 3.5, 0}},
      {"array real general\n2\n2\n8\n", {2, 8}},
      {"array real general\n0 0\n", {}}};
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(elements_of<Complex>(file_of(text)), expected) << text;
    const auto coo = mm::Reader(MemoryFile(file_of(text)).path()).coo<Complex>();
    std::vector<Complex> summed(expected.size());
    for (std::size_t e = 0; e < coo.values.size(); ++e)
      summed.at(coo.rows[e] * coo.column_count + coo.columns[e]) += coo.values[e];
    EXPECT_EQ(summed, expected) << text;
  }
}

TEST(Reading, TakesFilesAsPeopleSaveThem) {
  for (const char* text :
       {"%%MatrixMarket matrix coordinate real general\r\n1 2 2\r\n1 1 .5\r\n1 2 1\r\n",
        "%%MatrixMarket matrix coordinate real general\r1 2 2\r1 1 .5\r1 2 1\r",
        "\xef\xbb\xbf%%MatrixMarket matrix coordinate real general\n1 2 2\n1 1 .5\n1 2 1",
        "\n% title\n%matrixmarket MATRIX Coordinate Double GENERAL\n1 2 2\n1 1 5E-1\n+1 02 +1.\n",
        "%%MatrixMarket vector array real general\n2\n.5\n1\n",
        "%%MatrixMarket\tmatrix  array real general \n%\n\t1\t2 \n 5.0D-01 % half\n\n1d0\n %"})
    EXPECT_EQ(elements_of(text), (Reals{0.5, 1})) << text;
}

TEST(Reading, RoundsOnceAndKeepsWhatIsNotFinite) {
  const double inf = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(have_same_bits(
      elements_of(file_of("array real general\n8 1\n-0\n5e-324\n-1e-400\n1e-99999\n+Inf\n"
                          "-INFINITY\nNaN\n-nan(ind)\n")),
      {-0.0, 5e-324, -0.0, 0.0, inf, -inf, std::nan(""), -std::nan("")}));
  // By way of a double, the first would round to 1.
  EXPECT_EQ(elements_of<float>(file_of("array real general\n2 1\n1.00000005960464477540\n1e-60\n")),
            (std::vector{std::nextafter(1.0F, 2.0F), 0.0F}));
  EXPECT_EQ(elements_of(file_of("array integer general\n1 1\n18446744073709551616\n")),
            Reals{0x1p64});
}

TEST(Reading, NamesTheFileTheLineAndTheCause) {
  const std::string real = file_of("coordinate real general\n% note\r\n2 2 2\n1 1 1.000000\n");
  const std::tuple<std::string, int, const char*> cases[] = {
      {"", 1, "empty"},
      {"2 2 1\n1 1 1\n", 1, "before any banner"},
      {"%%MatrixMarket\xc2\xa0matrix array real general\n", 1, "no-break spaces"},
      {"%%MatrixMarket tensor array real general\n", 1, "must be matrix or vector"},
      {"%%MatrixMarket vector coordinate real general\n", 1, "must be an array"},
      {file_of("coordinate real\n"), 1, "symmetry is missing"},
      {file_of("coordinate rael general\n"), 1, "\"rael\", but must be real, integer"},
      {file_of("coordinate real general upper\n"), 1, "extra word"},
      {file_of("array pattern general\n"), 1, "cannot be a pattern"},
      {file_of("coordinate pattern skew-symmetric\n"), 1, "has no values"},
      {file_of("array complex general\n1 1\n1 0\n"), 1, "cannot be read as real"},
      {file_of("array real general\n%\n"), 2, "before its size line"},
      {file_of("array real general\n1 1 1\n1\n"), 2, "extra \"1\""},
      {file_of("array real general\n1\n1\n1\n"), 4, "calls for 1 entry"},
      {file_of("array real symmetric\n1 2\n1\n1\n"), 2, "must be square"},
      {file_of("coordinate real general\n2 2\n"), 2, "before the number of entries"},
      {file_of("coordinate real general\n2 -2 0\n"), 2, "negative"},
      {file_of("array real general\n2 1\n1 2\n"), 3, "extra \"2\""},
      {file_of("array integer general\n1 1\n1.5\n"), 3, "not a whole number"},
      {file_of("array integer general\n1 1\n9007199254740993\n"), 3, "cannot hold exactly"},
      {file_of("coordinate pattern general\n1 1 1\n1 1 5\n"), 3, "extra \"5\""},
      {file_of("coordinate real skew-symmetric\n1 1 1\n1 1 5\n"), 3, "zeros on its diagonal"},
      {file_of("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n"), 4, "line 3 is below"},
      {real, 4, "ends after 1 entry"},
      {real + "2 2", 5, "ends before the value"},
      {real + "2 2 1.5e", 5, "\"1.5e\", is not a number"},
      {real + "2 2 1,5\n", 5, "decimal comma"},
      {real + "2 2 0x10\n", 5, "not a number"},
      {real + "2 2 +-1\n", 5, "not a number"},
      {real + "2 2 5%\n", 5, "not a number"},
      {real + "2 2 1.0-100\n", 5, "not a number"},
      {real + "2 2 \xe2\x88\x92" + "1\n", 5, "not ASCII"},
      {real + "2 2 \x1b[2J\n", 5, R"("\x1b[2J")"},
      {real + "2 2 1e309\n", 5, "too large for a double"},
      {real + "2 2 1e99999\n", 5, "too large for a double"},
      {real + "2 2 1 0\n", 5, "extra \"0\""},
      {real + "3 2 1\n", 5, "row index, 3, is out of the range from 1 to 2"},
      {real + "2 0 1\n", 5, "counts from 1"},
      {real + "2.0 2 1\n", 5, "not a whole number"},
      {real + "18446744073709551617 2 1\n", 5, "too large for 64 bits"},
      {real + "2 2 1\n\n1 2 1\n", 7, "calls for 2 entries"}};
  for (const auto& [text, line, cause] : cases) {
    const MemoryFile file(text);
    const auto read = [&] { mm::Reader(file.path()).coo<double>(); };
    EXPECT_TRUE(fails_with(cause, read));
    EXPECT_TRUE(fails_with(file.path() + ':' + std::to_string(line) + ": ", read));
  }
}

TEST(Reading, RefusesWhatAFloatCannotHold) {
  EXPECT_TRUE(fails_with("too large for a float",
                         [] { elements_of<float>(file_of("array real general\n1 1\n1e39\n")); }));
  EXPECT_TRUE(fails_with("a float cannot hold", [] {
    elements_of<float>(file_of("array integer general\n1 1\n16777217\n"));
  }));
}

TEST(Reading, RefusesAnOverstatedHeaderAtOnce) {
  const auto open = [](const char* rest, mm::Limits limits = {}) {
    return [=] { mm::Reader(MemoryFile(file_of(rest)).path(), limits); };
  };
  EXPECT_TRUE(fails_with("can hold", open("coordinate real general\n9 9 1000000000\n1 1 1\n")));
  EXPECT_TRUE(fails_with("can hold", open("array real general\n4294967296 4294967296\n1\n")));
  EXPECT_TRUE(fails_with("can hold", open("array real symmetric\n9223372036854775807 "
                                          "9223372036854775807\n1\n")));
  EXPECT_TRUE(fails_with("max_entries of 1", open("array real general\n2 1\n1\n2\n", {1, 0})));

  const char* const nearly_empty = "coordinate real general\n2000000000 2000000000 1\n1 1 1\n";
  EXPECT_TRUE(fails_with("max_empty of 10000000", open(nearly_empty)));
  mm::Reader allowed(MemoryFile(file_of(nearly_empty)).path(), {1, 2'000'000'000});
  EXPECT_EQ(allowed.coo<double>().rows, Indices{0});
  EXPECT_TRUE(fails_with("empty elements", [] {
    elements_of(file_of("coordinate real general\n1000000 1000000 1\n1 1 1\n"));
  }));
}

TEST(Reading, CountsLinesWhereverABufferEnds) {
  for (int length = 65'480; length < 65'510; ++length) {
    const std::string text =
        file_of("array real general\r\n%") + std::string(length, 'x') + "\r\n2 1\r\n1.25\r\n";
    EXPECT_EQ(elements_of(text + "-2.5"), (Reals{1.25, -2.5}));
    EXPECT_TRUE(fails_with(":5: ", [&] { elements_of(text + "bad\r\n"); }));
  }
}

}  // namespace

TEST(Readers, TellTheFormatAndTheLineAtFault) {
  const MemoryFile file(file_of("array real general\n2 1\n1\nx\n"));
  mm::Reader reader(file.path());
  EXPECT_EQ(reader.header().format, mm::Format::array);
  try {
    reader.dense<double>();
    FAIL() << "nothing was thrown";
  } catch (const wherry::FileError& error) {
    EXPECT_EQ(error.line(), 4);
  }
}
