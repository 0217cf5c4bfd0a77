#pragma once

// Each function takes a line's next word as a number, or throws. The usual spellings are parsed
// inline, and all others out of line. `what` names the number, as in "the row index".

#include <charconv>
#include <cmath>
#include <limits>

#include "matrix_market/scanner.hpp"

namespace wherry::detail::matrix_market {

/// A whole number that is not negative.
std::int64_t take_count(Scanner& scanner, const char* what);

template <class Real>
Real take_any_real(Scanner& scanner, const char* what);

template <class Real>
Real take_any_integer(Scanner& scanner, const char* what);

std::int64_t take_any_index(Scanner& scanner, std::int64_t extent, const char* what);

/// The digits at a place. Their value wraps around if they are too many.
struct Digits {
  explicit Digits(const char* start) : end(start) {
    for (; is_digit(*end); ++end) value = value * 10 + static_cast<unsigned>(*end - '0');
    count = end - start;
  }

  bool are_a_word_of_at_most(int most) const {
    return ends_word(*end) && count > 0 && count <= most;
  }

  const char* end;
  std::ptrdiff_t count;
  std::uint64_t value = 0;
};

/// The file counts from 1, and the result from 0.
inline std::int64_t take_index(Scanner& scanner, std::int64_t extent, const char* what) {
  scanner.skip_blanks();
  const Digits digits(scanner.position());
  if (!digits.are_a_word_of_at_most(std::numeric_limits<std::int64_t>::digits10) ||
      digits.value - 1 >= static_cast<std::uint64_t>(extent))
    return take_any_index(scanner, extent, what);
  scanner.move_to(digits.end);
  return static_cast<std::int64_t>(digits.value - 1);
}

/// Takes the next word only if it is a whole number with few enough digits to be exact.
template <class Real>
inline bool take_if_short(Scanner& scanner, Real& value) {
  scanner.skip_blanks();
  const bool is_negative = *scanner.position() == '-';
  const Digits digits(scanner.position() + (is_negative ? 1 : 0));
  if (!digits.are_a_word_of_at_most(std::numeric_limits<Real>::digits10)) return false;
  scanner.move_to(digits.end);
  const auto magnitude = static_cast<Real>(static_cast<std::int64_t>(digits.value));
  value = is_negative ? -magnitude : magnitude;
  return true;
}

/// A whole number that `Real` holds exactly.
template <class Real>
inline Real take_integer(Scanner& scanner, const char* what) {
  Real value = 0;
  return take_if_short(scanner, value) ? value : take_any_integer<Real>(scanner, what);
}

template <class Real>
inline Real take_real(Scanner& scanner, const char* what) {
  Real value = 0;
  if (take_if_short(scanner, value)) return value;
  const auto [end, error] = std::from_chars(scanner.position(), scanner.end(), value);
  // from_chars drops the sign and payload of a NaN.
  if (error != std::errc{} || !ends_word(*end) || std::isnan(value))
    return take_any_real<Real>(scanner, what);
  scanner.move_to(end);
  return value;
}

}  // namespace wherry::detail::matrix_market
