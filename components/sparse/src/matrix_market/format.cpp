#include "matrix_market/format.hpp"

#include <cerrno>
#include <limits>
#include <system_error>

#include "base/text.hpp"

namespace wherry {

FileError::FileError(const std::string& path, std::int64_t line, const std::string& cause)
    : Error((path.empty() ? "\"\"" : detail::plain_text(path)) +
            (line > 0 ? ':' + std::to_string(line) : "") + ": " + cause),
      line_(line) {}

namespace detail::matrix_market {

std::int64_t capped_product(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  return b > 0 && a > largest / b ? largest : a * b;
}

std::string shape_text(const Header& header) {
  return std::to_string(header.row_count) + " x " + std::to_string(header.column_count);
}

std::string contradiction_in(const Header& header) {
  const std::string symmetry = word_for(header.symmetry);
  if (header.field == Field::pattern) {
    if (header.format == Format::array) return "an array cannot be a pattern.";
    if (header.symmetry == Symmetry::skew_symmetric || header.symmetry == Symmetry::hermitian)
      return "a pattern has no values, so it cannot be " + symmetry + ".";
  }
  if (header.symmetry != Symmetry::general && header.row_count != header.column_count)
    return "a " + symmetry + " matrix must be square, but this is " + shape_text(header) + ".";
  return {};
}

std::string system_cause() { return std::generic_category().message(errno) + "."; }

}  // namespace detail::matrix_market
}  // namespace wherry
