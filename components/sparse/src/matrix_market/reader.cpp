// Turns the entries that a file holds into a whole matrix.

#include <new>

#include "base/text.hpp"
#include "matrix_market/source.hpp"

namespace wherry::detail::matrix_market {
namespace {

template <class T>
void add_mirror_images(Coo<T>& matrix, Symmetry symmetry) {
  const std::size_t stored = matrix.values.size();
  for (std::size_t e = 0; e < stored; ++e) {
    const std::int64_t row = matrix.rows[e];
    const std::int64_t column = matrix.columns[e];
    if (row == column) continue;
    matrix.rows.push_back(column);
    matrix.columns.push_back(row);
    matrix.values.push_back(mirrored(matrix.values[e], symmetry));
  }
}

template <class T>
Coo<T> read_coo(Source& source) {
  const Header& header = source.header;
  const bool is_general = header.symmetry == Symmetry::general;
  Coo<T> matrix = read_stored<T>(source, is_general ? 1 : 2);
  if (header.format == Format::array) {
    matrix.rows.reserve(matrix.values.capacity());
    matrix.columns.reserve(matrix.values.capacity());
    for_each_stored(header, [&](std::int64_t row, std::int64_t column) {
      matrix.rows.push_back(row);
      matrix.columns.push_back(column);
    });
  }
  if (!is_general) add_mirror_images(matrix, header.symmetry);
  return matrix;
}

template <class T>
Dense<T> read_dense(Source& source) {
  const Header& header = source.header;
  const std::int64_t width = header.column_count;
  const std::int64_t size = capped_product(header.row_count, width);
  if (header.format == Format::coordinate) source.require_filled(size, "elements");

  const Coo<T> stored = read_stored<T>(source, 1);
  Dense<T> matrix{header.row_count, width, std::vector<T>(size)};
  const auto add = [&](std::int64_t row, std::int64_t column, T value) {
    T& element = matrix.values[row * width + column];
    element = element == T{} ? value : element + value;  // 0 + -0 would lose the sign
  };
  std::size_t e = 0;
  const auto place_next = [&](std::int64_t i, std::int64_t j) {
    const T value = stored.values[e++];
    add(i, j, value);
    if (i != j && header.symmetry != Symmetry::general) add(j, i, mirrored(value, header.symmetry));
  };
  if (header.format == Format::array) for_each_stored(header, place_next);
  while (e < stored.rows.size()) place_next(stored.rows[e], stored.columns[e]);
  return matrix;
}

[[noreturn]] void fail_for_memory(const Source& source) {
  throw OutOfMemory(plain_text(source.scanner.path()) + ": not enough memory for a matrix of " +
                    shape_text(source.header) + " with " + entry_count(source.header.entries) +
                    ".");
}

/// Uses the source up, unless the type is refused.
template <class T, class Matrix>
Matrix read_once(std::unique_ptr<Source>& unread, Matrix (*read)(Source&)) {
  if (!unread) throw Error("sparse::matrix_market::Reader: this one has read its file already.");
  if (unread->header.field == Field::complex && !is_complex<T>) {
    throw FileError(unread->scanner.path(), unread->banner_line,
                    "the matrix is complex, and cannot be read as real. Use a std::complex type.");
  }
  const std::unique_ptr<Source> source = std::move(unread);
  try {
    return read(*source);
  } catch (const std::bad_alloc&) {
    fail_for_memory(*source);
  } catch (const std::length_error&) {
    fail_for_memory(*source);
  }
}

}  // namespace
}  // namespace wherry::detail::matrix_market

namespace wherry::sparse::matrix_market {

Reader::Reader(const std::string& path, const Limits& limits)
    : source_(std::make_unique<detail::matrix_market::Source>(path, limits)),
      header_(source_->header) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

template <class T>
Coo<T> Reader::coo() {
  return detail::matrix_market::read_once<T>(source_, &detail::matrix_market::read_coo<T>);
}

template <class T>
Dense<T> Reader::dense() {
  return detail::matrix_market::read_once<T>(source_, &detail::matrix_market::read_dense<T>);
}

template Coo<float> Reader::coo();
template Coo<double> Reader::coo();
template Coo<std::complex<float>> Reader::coo();
template Coo<std::complex<double>> Reader::coo();
template Dense<float> Reader::dense();
template Dense<double> Reader::dense();
template Dense<std::complex<float>> Reader::dense();
template Dense<std::complex<double>> Reader::dense();

}  // namespace wherry::sparse::matrix_market
