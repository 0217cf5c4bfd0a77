#include <clocale>
#include <cmath>
#include <locale>

#include "support.hpp"

namespace {

template <class Matrix>
std::string text_of(const Matrix& matrix, const mm::Storage& storage = {}) {
  const MemoryFile file;
  mm::write(file.path(), matrix, storage);
  return contents_of(file.path());
}

TEST(Writing, SpellsEachKindOfFile) {
  using mm::Field;
  using mm::Symmetry;
  EXPECT_EQ(text_of(mm::Dense<float>{2, 2, {0.1F, -0.0F, 1e30F, 4}}),
            file_of("array real general\n2 2\n0.1\n1e+30\n-0\n4\n"));
  EXPECT_EQ(text_of(mm::Dense<double>{2, 2, {0, -1e15, 1e15, 0}},
                    {Symmetry::skew_symmetric, Field::integer}),
            file_of("array integer skew-symmetric\n2 2\n1000000000000000\n"));
  EXPECT_EQ(
      text_of(mm::Coo<Complex>{2, 2, {0, 1}, {1, 0}, {{1, 2}, {1, -2}}}, {Symmetry::hermitian}),
      file_of("coordinate complex hermitian\n2 2 1\n2 1 1 -2\n"));
  EXPECT_EQ(text_of(mm::Coo<double>{1, 1, {0}, {0}, {2}}, {Symmetry::hermitian}),
            file_of("coordinate real symmetric\n1 1 1\n1 1 2\n"));
  EXPECT_EQ(text_of(mm::Coo<double>{2, 2, {0, 1}, {1, 0}}, {Symmetry::symmetric, Field::pattern}),
            file_of("coordinate pattern symmetric\n2 2 1\n2 1\n"));
}

TEST(Writing, RefusesToLoseAnything) {
  const auto write = [](const auto& matrix, mm::Storage storage) {
    return [=] { text_of(matrix, storage); };
  };
  using Coo = mm::Coo<double>;
  using Dense = mm::Dense<double>;
  const auto general = mm::Symmetry::general;
  const mm::Storage symmetric{mm::Symmetry::symmetric};
  EXPECT_TRUE(fails_with("(1, 0), counted from 0, has no matching",
                         write(Dense{2, 2, {1, 2, 3, 4}}, symmetric)));
  EXPECT_TRUE(fails_with("(0, 1)", write(Coo{2, 2, {0}, {1}, {1}}, symmetric)));
  EXPECT_TRUE(fails_with("no matching", write(Coo{2, 2, {0, 1}, {1, 0}, {1, 2}}, symmetric)));
  EXPECT_TRUE(fails_with("is not 0", write(Dense{1, 1, {1}}, {mm::Symmetry::skew_symmetric})));
  EXPECT_TRUE(fails_with("whole", write(Dense{1, 1, {0.5}}, {general, mm::Field::integer})));
  EXPECT_TRUE(fails_with("whole", write(Dense{1, 1, {HUGE_VAL}}, {general, mm::Field::integer})));
  EXPECT_TRUE(fails_with("not 1", write(Coo{1, 1, {0}, {0}, {2}}, {general, mm::Field::pattern})));
  EXPECT_TRUE(fails_with("is complex",
                         write(mm::Dense<Complex>{1, 1, {{1, 1}}}, {general, mm::Field::real})));

  using wherry::ShapeError;
  EXPECT_TRUE(fails_with<ShapeError>("cannot have 1 value", write(Dense{2, 2, {1}}, {})));
  EXPECT_TRUE(fails_with<ShapeError>("-1 x -1", write(Dense{-1, -1, {1}}, {})));
  EXPECT_TRUE(fails_with<ShapeError>("square", write(Dense{1, 2, {1, 1}}, symmetric)));
  EXPECT_TRUE(fails_with<ShapeError>("1, 1 and 0", write(Coo{1, 1, {0}, {0}}, {})));
  EXPECT_TRUE(fails_with<ShapeError>("at (0, 1), outside", write(Coo{1, 1, {0}, {1}, {1}}, {})));
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

// The C locale is the environment's, so LC_ALL=de_DE.UTF-8 tries that too.
TEST(Writing, AndReadingIgnoreTheLocale) {
  const std::locale old = std::locale::global({std::locale::classic(), new DecimalComma});
  std::setlocale(LC_ALL, "");
  EXPECT_EQ(text_of(mm::Coo<double>{2000, 1, {1233}, {0}, {1234.5}}),
            file_of("coordinate real general\n2000 1 1\n1234 1 1234.5\n"));
  EXPECT_EQ(elements_of(file_of("ARRAY REAL SYMMETRIC\n2 2\n1.5\n+2.5D0\n1.5e-400\n")),
            (std::vector{1.5, 2.5, 2.5, 0.0}));
  std::locale::global(old);
}

}  // namespace
