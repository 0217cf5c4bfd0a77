#include "matrix_market/numbers.hpp"
#include "matrix_market/source.hpp"

namespace wherry::detail::matrix_market {
namespace {

template <class T>
T take_value(Scanner& scanner, Field field) {
  using Real = RealOf<T>;
  if constexpr (is_complex<T>) {
    if (field == Field::complex) {
      const Real real = take_real<Real>(scanner, "the real part");
      return {real, take_real<Real>(scanner, "the imaginary part")};
    }
  }
  if (field == Field::real) return take_real<Real>(scanner, "the value");
  return field == Field::integer ? take_integer<Real>(scanner, "the value") : Real{1};
}

[[noreturn]] void fail_on_extra_word(Source& source) {
  const Header& header = source.header;
  source.scanner.fail("the line has an extra " + excerpt(source.scanner.word()) +
                      ". The banner says " + word_for(header.format) + ' ' +
                      word_for(header.field) + ", and each entry needs a line of its own.");
}

[[noreturn]] void fail_on_early_end(const Source& source, std::int64_t found) {
  throw FileError(source.scanner.path(), source.scanner.line() - 1,
                  "the file ends after " + entry_count(found) + ", but line " +
                      std::to_string(source.size_line) + " calls for " +
                      std::to_string(source.header.entries) + ". It may be truncated.");
}

/// Keeps a file with a symmetry to one triangle. With both, nothing says whether an entry and its
/// mirror image are one value or two that add.
class OneTriangle {
 public:
  explicit OneTriangle(const Source& source) : source_(source) {}

  void check(std::int64_t row, std::int64_t column, bool is_zero) {
    if (row != column) {
      (row > column ? below_ : above_) = source_.scanner.line();
      if (below_ != 0 && above_ != 0) fail_on_both();
    } else if (!is_zero && source_.header.symmetry == Symmetry::skew_symmetric) {
      source_.scanner.fail("a skew-symmetric matrix has only zeros on its diagonal.");
    }
  }

 private:
  [[noreturn]] void fail_on_both() const {
    source_.scanner.fail(std::string("a ") + word_for(source_.header.symmetry) +
                         " file holds one triangle, but line " + std::to_string(below_) +
                         " is below the diagonal and line " + std::to_string(above_) +
                         " above it. If both triangles are listed, write general in the banner.");
  }

  const Source& source_;
  std::int64_t below_ = 0;  // the last line with such an entry
  std::int64_t above_ = 0;
};

}  // namespace

template <class T>
Coo<T> read_stored(Source& source, int copies) {
  Scanner& scanner = source.scanner;
  const Header header = source.header;
  const bool has_indices = header.format == Format::coordinate;

  Coo<T> stored{header.row_count, header.column_count};
  // Nothing vouches for the header of a pipe, so there the lists grow as the entries come.
  const std::int64_t room = scanner.bytes_left() ? header.entries * copies : 0;
  stored.values.reserve(room);
  stored.rows.reserve(has_indices ? room : 0);
  stored.columns.reserve(has_indices ? room : 0);

  OneTriangle triangle(source);
  for (std::int64_t e = 0; e < header.entries; ++e) {
    if (!scanner.find_data()) fail_on_early_end(source, e);
    if (has_indices) {
      stored.rows.push_back(take_index(scanner, header.row_count, "the row index"));
      stored.columns.push_back(take_index(scanner, header.column_count, "the column index"));
    }
    stored.values.push_back(take_value<T>(scanner, header.field));
    if (!scanner.is_line_done()) fail_on_extra_word(source);
    if (has_indices && header.symmetry != Symmetry::general)
      triangle.check(stored.rows.back(), stored.columns.back(), stored.values.back() == T{});
    scanner.skip_line();
  }
  if (scanner.find_data()) {
    scanner.fail("line " + std::to_string(source.size_line) + " calls for " +
                 entry_count(header.entries) + ", but the file goes on with " +
                 excerpt(scanner.word()) + ".");
  }
  return stored;
}

template Coo<float> read_stored(Source&, int);
template Coo<double> read_stored(Source&, int);
template Coo<std::complex<float>> read_stored(Source&, int);
template Coo<std::complex<double>> read_stored(Source&, int);

}  // namespace wherry::detail::matrix_market
