#include "matrix_market/source.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "matrix_market/numbers.hpp"

namespace wherry::detail::matrix_market {
namespace {

/// Moves past the banner's first word. Many programs lose one of its % to printf.
void find_banner(Scanner& scanner) {
  const std::string example = "\"%%MatrixMarket matrix coordinate real general\".";
  while (scanner.find_line()) {
    const std::string_view first = scanner.word();
    const std::string lower = lower_case(std::string(first));
    if (lower == "%%matrixmarket" || lower == "%matrixmarket") return;
    if (lower.rfind("%%matrixmarket", 0) == 0) {
      scanner.fail("the banner begins with " + excerpt(first) +
                   ". Put plain spaces between its words, not commas or no-break spaces.");
    }
    if (first[0] != '%')
      scanner.fail("found " + excerpt(first) + " before any banner such as " + example);
    scanner.skip_line();
  }
  throw FileError(scanner.path(), 1,
                  "the file is empty, or all comments. It should begin like " + example);
}

template <class Enum, std::size_t count>
Enum choice(Scanner& scanner, std::string_view word, const std::array<const char*, count>& words,
            const char* what) {
  std::string lower = lower_case(std::string(word));
  // Outside the standard, but written by common programs.
  if (lower == "double") lower = "real";
  if (lower == "unsigned-integer") lower = "integer";
  const auto found = std::find(words.begin(), words.end(), lower);
  if (found != words.end()) return static_cast<Enum>(found - words.begin());
  scanner.fail(std::string("the banner's ") + what + " is " +
               (word.empty() ? "missing" : excerpt(word)) + ", but must be " +
               listed({words.begin(), words.end()}, "or") + ".");
}

/// Outside the standard, some programs write a `vector`, and some leave out a real field.
void read_banner(Scanner& scanner, Header& header) {
  const bool is_vector =
      choice<int>(scanner, scanner.word(), std::array{"matrix", "vector"}, "object") == 1;
  header.format = choice<Format>(scanner, scanner.word(), format_words, "format");
  if (is_vector && header.format != Format::array)
    scanner.fail("a vector must be an array. Save a sparse one as a matrix with one column.");
  const std::string word(scanner.word());
  const bool has_field = std::find(symmetry_words.begin(), symmetry_words.end(),
                                   lower_case(word)) == symmetry_words.end();
  header.field = has_field ? choice<Field>(scanner, word, field_words, "field") : Field::real;
  header.symmetry =
      choice<Symmetry>(scanner, has_field ? scanner.word() : word, symmetry_words, "symmetry");
  if (!scanner.is_line_done())
    scanner.fail("the banner has an extra word, " + excerpt(scanner.word()) + ".");
  if (const std::string cause = contradiction_in(header); !cause.empty()) scanner.fail(cause);
}

std::int64_t entries_of_array(const Header& header) {
  const std::int64_t n = header.row_count;
  if (header.symmetry == Symmetry::general) return capped_product(n, header.column_count);
  const std::int64_t below = (capped_product(n, n) - n) / 2;
  return header.symmetry == Symmetry::skew_symmetric ? below : below + n;
}

void read_sizes(Scanner& scanner, Header& header) {
  header.row_count = take_count(scanner, "the number of rows");
  const bool is_array = header.format == Format::array;
  header.column_count =
      is_array && scanner.is_line_done() ? 1 : take_count(scanner, "the number of columns");
  header.entries =
      is_array ? entries_of_array(header) : take_count(scanner, "the number of entries");
  if (!scanner.is_line_done()) {
    scanner.fail("the size line has an extra " + excerpt(scanner.word()) + ". In the " +
                 (is_array ? "array format it has rows and columns."
                           : "coordinate format it has rows, columns and entries."));
  }
  if (const std::string cause = contradiction_in(header); !cause.empty()) scanner.fail(cause);
}

/// Each number takes a digit and a separator at the least.
std::int64_t least_bytes_of_entry(const Header& header) {
  const std::int64_t indices = header.format == Format::coordinate ? 2 : 0;
  const std::int64_t parts = header.field == Field::complex ? 2 : 1;
  return 2 * (indices + (header.field == Field::pattern ? 0 : parts));
}

void check_claim(const Source& source) {
  const Header& header = source.header;
  const std::string claim =
      "the header claims " + (header.format == Format::array ? "an array of " + shape_text(header)
                                                             : entry_count(header.entries));
  const std::optional<std::int64_t> left = source.scanner.bytes_left();
  if (left && capped_product(header.entries, least_bytes_of_entry(header)) > *left) {
    source.scanner.fail(claim + ", more than the remaining " + byte_count(*left) +
                        " can hold. The file is truncated, or its header is wrong.");
  }
  if (header.entries > source.limits.max_entries) {
    source.scanner.fail(claim + ", more than the limit max_entries of " +
                        std::to_string(source.limits.max_entries) + ".");
  }
  source.require_filled(header.row_count, "rows");
  source.require_filled(header.column_count, "columns");
}

}  // namespace

Source::Source(const std::string& path, const Limits& given) : scanner(path), limits(given) {
  find_banner(scanner);
  banner_line = scanner.line();
  read_banner(scanner, header);
  scanner.skip_line();

  if (!scanner.find_data())
    throw FileError(path, scanner.line() - 1, "the file ends before its size line.");
  size_line = scanner.line();
  read_sizes(scanner, header);
  check_claim(*this);
  scanner.skip_line();
}

void Source::require_filled(std::int64_t count, const char* things) const {
  const int places_each = header.symmetry == Symmetry::general ? 1 : 2;
  if (count - capped_product(header.entries, places_each) <= limits.max_empty) return;
  throw FileError(scanner.path(), size_line,
                  "the header claims " + shape_text(header) + " with only " +
                      entry_count(header.entries) + ", which leaves more empty " + things +
                      " than the limit max_empty of " + std::to_string(limits.max_empty) + ".");
}

std::string entry_count(std::int64_t count) {
  return std::to_string(count) + (count == 1 ? " entry" : " entries");
}

}  // namespace wherry::detail::matrix_market
