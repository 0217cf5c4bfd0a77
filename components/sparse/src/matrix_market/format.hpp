#pragma once

// What reading and writing agree on.

#include <array>
#include <cstring>
#include <wherry/sparse/matrix_market.hpp>

namespace wherry::detail::matrix_market {

using wherry::sparse::matrix_market::Coo;
using wherry::sparse::matrix_market::Dense;
using wherry::sparse::matrix_market::Field;
using wherry::sparse::matrix_market::Format;
using wherry::sparse::matrix_market::Header;
using wherry::sparse::matrix_market::Limits;
using wherry::sparse::matrix_market::Storage;
using wherry::sparse::matrix_market::Symmetry;

// In the order of the enumerators.
inline constexpr std::array format_words{"coordinate", "array"};
inline constexpr std::array field_words{"real", "integer", "complex", "pattern"};
inline constexpr std::array symmetry_words{"general", "symmetric", "skew-symmetric", "hermitian"};

inline const char* word_for(Format format) { return format_words.at(static_cast<int>(format)); }
inline const char* word_for(Field field) { return field_words.at(static_cast<int>(field)); }
inline const char* word_for(Symmetry symmetry) {
  return symmetry_words.at(static_cast<int>(symmetry));
}

template <class T>
inline constexpr bool is_complex = !std::is_floating_point_v<T>;

template <class T>
using RealOf = decltype(std::real(T{}));

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
BitsOf<Real> bits_of(Real value) {
  BitsOf<Real> bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

/// The value across the diagonal. Negation makes no -0, since A - Aᵀ and A + Aᴴ have none.
template <class T>
T mirrored(T value, Symmetry symmetry) {
  const auto negated = [](RealOf<T> part) { return part == 0 ? RealOf<T>{0} : -part; };
  if constexpr (is_complex<T>) {
    if (symmetry == Symmetry::hermitian) return {value.real(), negated(value.imag())};
    if (symmetry == Symmetry::skew_symmetric) return {negated(value.real()), negated(value.imag())};
  } else if (symmetry == Symmetry::skew_symmetric) {
    return negated(value);
  }
  return value;
}

/// Calls `visit(row, column)` for the elements that an array file holds, in its order.
template <class Visit>
void for_each_stored(const Header& header, const Visit& visit) {
  if (header.row_count == 0) return;
  const std::int64_t below = header.symmetry == Symmetry::skew_symmetric ? 1 : 0;
  for (std::int64_t column = 0; column < header.column_count; ++column) {
    const std::int64_t first = header.symmetry == Symmetry::general ? 0 : column + below;
    for (std::int64_t row = first; row < header.row_count; ++row) visit(row, column);
  }
}

/// Of two counts, stopping at the largest 64-bit integer.
std::int64_t capped_product(std::int64_t a, std::int64_t b);

/// As in "3 x 4".
std::string shape_text(const Header& header);

/// Why no file can have this header, or nothing.
std::string contradiction_in(const Header& header);

/// What `errno` says, as the end of a sentence.
std::string system_cause();

// Each gives the header of the matrix's file. It throws if the matrix is inconsistent, or if
// storing it so would lose something.
template <class T>
Header header_for(const std::string& path, const Coo<T>& matrix, const Storage& storage);
template <class T>
Header header_for(const std::string& path, const Dense<T>& matrix, const Storage& storage);

}  // namespace wherry::detail::matrix_market
