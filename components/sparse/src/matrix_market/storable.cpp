#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "matrix_market/format.hpp"

namespace wherry::detail::matrix_market {
namespace {

/// A header in the making, and the complaints about it.
struct Draft {
  [[noreturn]] void fail_on_shape(const std::string& cause) const {
    throw ShapeError("cannot write " + in_quotes(path) + ": " + cause);
  }

  [[noreturn]] void fail_at(std::int64_t row, std::int64_t column, const char* fault) const {
    throw FileError(path, 0,
                    std::string("cannot be written as ") + word_for(header.field) + ' ' +
                        word_for(header.symmetry) + ": the entry at (" + std::to_string(row) +
                        ", " + std::to_string(column) + "), counted from 0, " + fault + ".");
  }

  const std::string& path;
  Header header;
};

constexpr const char* unmirrored = "has no matching entry across the diagonal";

Draft draft_of(const std::string& path, Header header) {
  // The standard has no Hermitian files but complex ones, and the two mean the same for the rest.
  if (header.symmetry == Symmetry::hermitian && header.field != Field::complex)
    header.symmetry = Symmetry::symmetric;
  const Draft draft{path, header};
  if (header.row_count < 0 || header.column_count < 0)
    draft.fail_on_shape("no matrix is " + shape_text(header) + ".");
  if (const std::string cause = contradiction_in(header); !cause.empty())
    draft.fail_on_shape(cause);
  return draft;
}

template <class T>
Field field_of(const Storage& storage) {
  return storage.field.value_or(is_complex<T> ? Field::complex : Field::real);
}

template <class T>
void check_value(const Draft& draft, std::int64_t row, std::int64_t column, T value) {
  const Field field = draft.header.field;
  const RealOf<T> real = std::real(value);
  if (field != Field::complex && std::imag(value) != 0) draft.fail_at(row, column, "is complex");
  if (field == Field::integer && !(std::isfinite(real) && real == std::trunc(real)))
    draft.fail_at(row, column, "is not a whole number");
  if (field == Field::pattern && real != 1) draft.fail_at(row, column, "is not 1");
  if (row == column && draft.header.symmetry == Symmetry::skew_symmetric && value != T{})
    draft.fail_at(row, column, "is on the diagonal, but is not 0");
}

template <class T>
bool are_mirror_images(T below, T above, Symmetry symmetry) {
  const auto same = [](auto a, auto b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  const T expected = mirrored(below, symmetry);
  return same(std::real(expected), std::real(above)) && same(std::imag(expected), std::imag(above));
}

/// The larger and the smaller index of an entry, and its number.
using Folded = std::array<std::int64_t, 3>;

/// Pairs each entry below the diagonal with one above, and returns the number of pairs.
template <class T>
std::int64_t pair_up(const Draft& draft, const Coo<T>& matrix) {
  std::vector<Folded> below;
  std::vector<Folded> above;
  for (std::int64_t e = 0; e < draft.header.entries; ++e) {
    const std::int64_t row = matrix.rows[e];
    const std::int64_t column = matrix.columns[e];
    if (row > column) below.push_back({row, column, e});
    if (row < column) above.push_back({column, row, e});
  }
  const std::size_t pairs = std::max(below.size(), above.size());
  for (std::vector<Folded>* side : {&below, &above}) {
    std::sort(side->begin(), side->end());
    side->resize(pairs, {matrix.row_count, 0, 0});  // after every real entry, and matching none
  }
  for (std::size_t k = 0; k < pairs; ++k) {
    const auto [row, column, e] = below[k];
    if (row != above[k][0] || column != above[k][1] ||
        (!matrix.values.empty() &&
         !are_mirror_images(matrix.values[e], matrix.values[above[k][2]], draft.header.symmetry))) {
      const std::int64_t alone = std::min(below[k], above[k])[2];
      draft.fail_at(matrix.rows[alone], matrix.columns[alone], unmirrored);
    }
  }
  return static_cast<std::int64_t>(pairs);
}

}  // namespace

template <class T>
Header header_for(const std::string& path, const Coo<T>& matrix, const Storage& storage) {
  const std::size_t count = matrix.rows.size();
  Draft draft =
      draft_of(path, {Format::coordinate, field_of<T>(storage), storage.symmetry, matrix.row_count,
                      matrix.column_count, static_cast<std::int64_t>(count)});
  const bool has_values = draft.header.field != Field::pattern || !matrix.values.empty();
  if (matrix.columns.size() != count || (has_values && matrix.values.size() != count)) {
    draft.fail_on_shape("rows, columns and values have the lengths " + std::to_string(count) +
                        ", " + std::to_string(matrix.columns.size()) + " and " +
                        std::to_string(matrix.values.size()) + ".");
  }
  for (std::size_t e = 0; e < count; ++e) {
    const std::int64_t place[] = {matrix.rows[e], matrix.columns[e]};
    const auto [row, column] = place;
    if (row < 0 || row >= matrix.row_count || column < 0 || column >= matrix.column_count) {
      draft.fail_on_shape("entry " + std::to_string(e) + " is at " + tuple_text(place, 2) +
                          ", outside a matrix of " + shape_text(draft.header) + ".");
    }
    if (has_values) check_value(draft, row, column, matrix.values[e]);
  }
  if (storage.symmetry != Symmetry::general) draft.header.entries -= pair_up(draft, matrix);
  return draft.header;
}

template <class T>
Header header_for(const std::string& path, const Dense<T>& matrix, const Storage& storage) {
  const std::int64_t width = matrix.column_count;
  const Draft draft = draft_of(
      path, {Format::array, field_of<T>(storage), storage.symmetry, matrix.row_count, width});
  const auto size = static_cast<std::int64_t>(matrix.values.size());
  if (size != capped_product(matrix.row_count, width)) {
    draft.fail_on_shape("a matrix of " + shape_text(draft.header) + " cannot have " +
                        counted(size, "value") + ".");
  }
  for (std::int64_t at = 0; at < size; ++at) {
    const std::int64_t row = at / width;
    const std::int64_t column = at % width;
    const T value = matrix.values[at];
    check_value(draft, row, column, value);
    if (row > column && storage.symmetry != Symmetry::general &&
        !are_mirror_images(value, matrix.values[column * width + row], storage.symmetry))
      draft.fail_at(row, column, unmirrored);
  }
  return draft.header;
}

template Header header_for(const std::string&, const Coo<float>&, const Storage&);
template Header header_for(const std::string&, const Coo<double>&, const Storage&);
template Header header_for(const std::string&, const Coo<std::complex<float>>&, const Storage&);
template Header header_for(const std::string&, const Coo<std::complex<double>>&, const Storage&);
template Header header_for(const std::string&, const Dense<float>&, const Storage&);
template Header header_for(const std::string&, const Dense<double>&, const Storage&);
template Header header_for(const std::string&, const Dense<std::complex<float>>&, const Storage&);
template Header header_for(const std::string&, const Dense<std::complex<double>>&, const Storage&);

}  // namespace wherry::detail::matrix_market
