#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "support.hpp"

// NOLINTNEXTLINE(readability-redundant-declaration): only in a unity build
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

using Random = std::mt19937_64;

/// Any bits at all, with the rare kinds made common.
template <class Real>
Real random_real(Random& random, mm::Field field) {
  using Range = std::numeric_limits<Real>;
  const std::uint64_t bits = random();
  Real value = 0;
  std::memcpy(&value, &bits, sizeof value);
  const Real rare[] = {0,
                       Range::denorm_min(),
                       Range::max(),
                       Range::infinity(),
                       Range::quiet_NaN(),
                       Range::signaling_NaN()};
  if (random() % 4 == 0) value = std::copysign(rare[random() % std::size(rare)], value);
  if (field == mm::Field::integer) return std::isfinite(value) ? std::trunc(value) : 0;
  return field == mm::Field::pattern ? 1 : value;
}

template <class Real>
Real opposite(Real part) {
  return part == 0 ? 0 : -part;
}

/// A value, and the one across the diagonal from it.
template <class T>
std::pair<T, T> random_pair(Random& random, const mm::Storage& storage) {
  using Real = decltype(std::real(T{}));
  const Real re = random_real<Real>(random, *storage.field);
  const bool is_skew = storage.symmetry == mm::Symmetry::skew_symmetric;
  const Real re_across = is_skew ? opposite(re) : re;
  if constexpr (!std::is_same_v<T, Real>) {
    if (storage.field == mm::Field::complex) {
      const Real im = random_real<Real>(random, *storage.field);
      return {{re, im},
              {re_across, storage.symmetry == mm::Symmetry::symmetric ? im : opposite(im)}};
    }
  }
  return {re, re_across};
}

/// The same matrix in both forms, with the mirror images last, as the reader gives them.
template <class T>
std::pair<mm::Coo<T>, mm::Dense<T>> random_matrix(Random& random, const mm::Storage& storage) {
  const bool is_general = storage.symmetry == mm::Symmetry::general;
  const auto height = static_cast<std::int64_t>(random() % 6);
  const auto width = is_general ? static_cast<std::int64_t>(random() % 6) : height;
  mm::Coo<T> coo{height, width};
  mm::Dense<T> dense{height, width, std::vector<T>(height * width)};
  const auto put = [&](std::int64_t row, std::int64_t column, T value) {
    coo.rows.push_back(row);
    coo.columns.push_back(column);
    coo.values.push_back(dense.values[row * width + column] = value);
  };
  std::vector<std::tuple<std::int64_t, std::int64_t, T>> images;
  for (std::int64_t i = 0; i < height; ++i) {
    const std::int64_t end = storage.symmetry == mm::Symmetry::skew_symmetric ? i : i + 1;
    for (std::int64_t j = 0; j < (is_general ? width : end); ++j) {
      if (random() % 3 == 0) continue;
      const auto [value, image] = random_pair<T>(random, storage);
      put(i, j, value);
      if (!is_general && i != j) images.emplace_back(j, i, image);
    }
  }
  for (const auto& [row, column, value] : images) put(row, column, value);
  return {coo, dense};
}

/// Returns the files that it wrote.
template <class T>
std::vector<std::string> round_trips(Random& random, int rounds) {
  std::vector<std::string> texts;
  for (int round = 0; round < 16 * rounds; ++round) {
    const auto field = static_cast<mm::Field>(round % 4);
    const mm::Storage storage{static_cast<mm::Symmetry>(round / 4 % 4), field};
    if (field == mm::Field::complex && std::is_floating_point_v<T>) continue;
    if (field == mm::Field::pattern && storage.symmetry == mm::Symmetry::skew_symmetric) continue;
    const auto [coo, dense] = random_matrix<T>(random, storage);

    const MemoryFile sparse_file;
    mm::write(sparse_file.path(), coo, storage);
    texts.push_back(contents_of(sparse_file.path()));
    EXPECT_TRUE(are_identical(mm::Reader(sparse_file.path()).coo<T>(), coo)) << texts.back();
    EXPECT_TRUE(are_identical(mm::Reader(sparse_file.path()).dense<T>(), dense)) << texts.back();
    if (field == mm::Field::pattern) continue;

    const MemoryFile dense_file;
    mm::write(dense_file.path(), dense, storage);
    texts.push_back(contents_of(dense_file.path()));
    EXPECT_TRUE(are_identical(mm::Reader(dense_file.path()).dense<T>(), dense)) << texts.back();
  }
  return texts;
}

TEST(Property, WritingThenReadingGivesTheSameBits) {
  Random random(1);
  round_trips<float>(random, 10);
  round_trips<double>(random, 10);
  round_trips<std::complex<float>>(random, 10);
  round_trips<Complex>(random, 10);
}

TEST(Property, NeitherSpacingNorCaseNorLineEndsMatter) {
  Random random(2);
  const char* const gaps[] = {" ", "\t", "  \t "};
  const char* const line_ends[] = {"\n", "\r\n", "\r", " \n\n\t", "\n% 1 2 3\n", " % note\r\n"};
  for (const std::string& clean : round_trips<Complex>(random, 10)) {
    std::string messy = random() % 2 == 0 ? "\xef\xbb\xbf" : "";
    for (const char c : clean.substr(0, clean.size() - random() % 2)) {
      if (c == ' ' || c == '\n') {
        messy += c == ' ' ? gaps[random() % 3] : line_ends[random() % 6];
      } else {
        messy += random() % 2 == 0 ? c : std::toupper(c, std::locale::classic());
      }
    }
    EXPECT_TRUE(have_same_bits(elements_of<Complex>(messy), elements_of<Complex>(clean))) << messy;
  }
}

TEST(Property, AFileCutBeforeItsLastNumberIsRefused) {
  Random random(3);
  for (const std::string& whole : round_trips<Complex>(random, 10)) {
    const std::size_t last_number = whole.find_last_of(" \n", whole.size() - 2) + 1;
    const std::string cut = whole.substr(0, random() % (last_number + 1));
    EXPECT_THROW(elements_of<Complex>(cut), wherry::FileError) << cut;
  }
}

TEST(Property, ADamagedFileIsRefusedOrReadSoundly) {
  Random random(4);
  const char* const scraps[] = {"",  " ", "\n", "\r", "%",   "-",    "+",    ".",
                                ",", "0", "1",  "d",  "nan", "e999", "\xff", "9999999999"};
  for (const std::string& whole : round_trips<Complex>(random, 10)) {
    for (int trial = 0; trial < 10; ++trial) {
      std::string text = whole;
      for (auto edits = 1 + random() % 2; edits > 0; --edits) {
        const std::size_t place = random() % text.size();
        const std::size_t length = random() % 3;
        text.replace(place, length, scraps[random() % std::size(scraps)]);
      }
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
      EXPECT_NO_THROW(LLVMFuzzerTestOneInput(bytes, text.size())) << text;
    }
  }
}

}  // namespace
