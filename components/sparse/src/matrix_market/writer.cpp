#include <charconv>
#include <cmath>
#include <limits>

#include "matrix_market/format.hpp"
#include "matrix_market/output_file.hpp"

namespace wherry::detail::matrix_market {
namespace {

/// Spells a file, a line at a time.
class Printer {
 public:
  Printer(const std::string& path, const Header& header) : file_(path), field_(header.field) {
    file_.append(std::string("%%MatrixMarket matrix ") + word_for(header.format) + ' ' +
                 word_for(header.field) + ' ' + word_for(header.symmetry) + '\n');
    number(header.row_count);
    number(header.column_count);
    if (header.format == Format::coordinate) number(header.entries);
    end_line();
  }

  template <class... Arguments>
  void number(Arguments... arguments) {
    end_ = std::to_chars(end_, std::end(line_) - 1, arguments...).ptr;
    *end_++ = ' ';
  }

  template <class T>
  void value(T value) {
    if (field_ == Field::integer) return number(std::real(value), std::chars_format::fixed, 0);
    real(std::real(value));
    if (field_ == Field::complex) real(std::imag(value));
  }

  void end_line() {
    end_[-1] = '\n';
    file_.append({line_, static_cast<std::size_t>(end_ - line_)});
    end_ = line_;
  }

  void commit() { file_.commit(); }

 private:
  /// The shortest text that reads back as the same bits.
  template <class Real>
  void real(Real value) {
    number(value);
    if (!std::isnan(value)) return;
    constexpr auto mask = (BitsOf<Real>{1} << (std::numeric_limits<Real>::digits - 1)) - 1;
    const BitsOf<Real> fraction = bits_of(value) & mask;
    if (fraction == (bits_of(std::numeric_limits<Real>::quiet_NaN()) & mask)) return;
    join("(0x");
    number(fraction, 16);
    join(") ");
  }

  /// Continues the last word.
  void join(std::string_view text) { end_ += text.copy(end_ - 1, text.size()) - 1; }

  OutputFile file_;
  Field field_;
  char line_[400]{};  // two indices, and the 309 digits of the largest whole double
  char* end_ = line_;
};

template <class T>
void print(Printer& printer, const Header& header, const Coo<T>& matrix) {
  for (std::size_t e = 0; e < matrix.rows.size(); ++e) {
    if (header.symmetry != Symmetry::general && matrix.rows[e] < matrix.columns[e]) continue;
    printer.number(matrix.rows[e] + 1);
    printer.number(matrix.columns[e] + 1);
    if (header.field != Field::pattern) printer.value(matrix.values[e]);
    printer.end_line();
  }
}

template <class T>
void print(Printer& printer, const Header& header, const Dense<T>& matrix) {
  for_each_stored(header, [&](std::int64_t row, std::int64_t column) {
    printer.value(matrix.values[row * matrix.column_count + column]);
    printer.end_line();
  });
}

template <class Matrix>
void write_file(const std::string& path, const Matrix& matrix, const Storage& storage) {
  // All checks come first, since a pipe cannot take back what it was given.
  const Header header = header_for(path, matrix, storage);
  Printer printer(path, header);
  print(printer, header, matrix);
  printer.commit();
}

}  // namespace
}  // namespace wherry::detail::matrix_market

namespace wherry::sparse::matrix_market {

template <class T>
void write(const std::string& path, const Coo<T>& matrix, const Storage& storage) {
  detail::matrix_market::write_file(path, matrix, storage);
}

template <class T>
void write(const std::string& path, const Dense<T>& matrix, const Storage& storage) {
  detail::matrix_market::write_file(path, matrix, storage);
}

template void write(const std::string&, const Coo<float>&, const Storage&);
template void write(const std::string&, const Coo<double>&, const Storage&);
template void write(const std::string&, const Coo<std::complex<float>>&, const Storage&);
template void write(const std::string&, const Coo<std::complex<double>>&, const Storage&);
template void write(const std::string&, const Dense<float>&, const Storage&);
template void write(const std::string&, const Dense<double>&, const Storage&);
template void write(const std::string&, const Dense<std::complex<float>>&, const Storage&);
template void write(const std::string&, const Dense<std::complex<double>>&, const Storage&);

}  // namespace wherry::sparse::matrix_market
