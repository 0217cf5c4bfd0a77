#pragma once

// Each function takes a line's next word as a number, or throws. The usual spellings are parsed
// inline, and all others out of line. `what` names the number, as in "the row index".

#include <charconv>
#include <cmath>

#include "sparse/matrix_market/scanner.hpp"

namespace wherry::detail::matrix_market {

/// A whole number that is not negative.
std::int64_t take_count(Scanner& scanner, const char* what);

template <class Real>
Real take_any_real(Scanner& scanner, const char* what);

/// A whole number that `Real` holds exactly.
template <class Real>
Real take_integer(Scanner& scanner, const char* what);

std::int64_t take_any_index(Scanner& scanner, std::int64_t extent, const char* what);

/// The file counts from 1, and the result from 0.
inline std::int64_t take_index(Scanner& scanner, std::int64_t extent, const char* what) {
  scanner.skip_blanks();
  const char* at = scanner.position();
  std::uint64_t value = 0;
  for (; is_digit(*at); ++at) value = value * 10 + static_cast<unsigned>(*at - '0');
  constexpr int safe_digits = 18;
  if (at - scanner.position() > safe_digits || !ends_word(*at) ||
      value - 1 >= static_cast<std::uint64_t>(extent))
    return take_any_index(scanner, extent, what);
  scanner.move_to(at);
  return static_cast<std::int64_t>(value - 1);
}

template <class Real>
Real take_real(Scanner& scanner, const char* what) {
  scanner.skip_blanks();
  Real value = 0;
  const auto [end, error] = std::from_chars(scanner.position(), scanner.end(), value);
  // from_chars drops the sign and payload of a NaN.
  if (error != std::errc{} || !ends_word(*end) || std::isnan(value))
    return take_any_real<Real>(scanner, what);
  scanner.move_to(end);
  return value;
}

}  // namespace wherry::detail::matrix_market
