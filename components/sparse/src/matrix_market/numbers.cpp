#include "matrix_market/numbers.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "matrix_market/format.hpp"

namespace wherry::detail::matrix_market {
namespace {

constexpr std::size_t longest_number = 2000;  // any double, written out in full, is shorter

template <class Real>
constexpr const char* real_name = sizeof(Real) == 4 ? "float" : "double";

/// A word that should be a number, split into its sign and the rest.
struct Numeral {
  Numeral(Scanner& from, const char* name) : scanner(from), what(name) {
    if (from.is_line_done()) from.fail(std::string("the line ends before ") + what + ".");
    digits = word = from.word();
    is_negative = word[0] == '-';
    if (is_negative || word[0] == '+') digits.remove_prefix(1);
    if (word.size() > longest_number) fail("is too long for a number.");
  }

  [[noreturn]] void fail(const std::string& fault) const {
    scanner.fail(what + (", " + excerpt(word)) + ", " + fault);
  }

  [[noreturn]] void fail_as_not(const std::string& kind) const {
    if (word.find(',') != std::string_view::npos) {
      fail(
          "has a comma. Write a decimal point for a decimal comma, do not group digits, and put "
          "blanks between numbers.");
    }
    if (std::any_of(word.begin(), word.end(), [](char c) { return (c & 0x80) != 0; }))
      fail("has a character that is not ASCII, such as a typeset minus or a no-break space.");
    fail("is not " + kind + ".");
  }

  bool is_whole() const {
    return !digits.empty() &&
           std::all_of(digits.begin(), digits.end(), [](char c) { return is_digit(c); });
  }

  const Scanner& scanner;
  const char* what;
  std::string_view word;
  std::string_view digits;
  bool is_negative;
};

/// "nan(0x...)" gives the bits of the fraction. Any other NaN is the usual quiet one.
template <class Real>
Real nan_from(std::string_view text) {
  const std::string_view prefix = "nan(0x";
  BitsOf<Real> fraction = 0;
  if (text.substr(0, prefix.size()) == prefix)
    std::from_chars(text.data() + prefix.size(), text.data() + text.size(), fraction, 16);
  Real value = std::numeric_limits<Real>::quiet_NaN();
  if (fraction != 0 && fraction >> (std::numeric_limits<Real>::digits - 1) == 0) {
    const BitsOf<Real> bits = bits_of(std::numeric_limits<Real>::infinity()) | fraction;
    std::memcpy(&value, &bits, sizeof value);
  }
  return value;
}

/// from_chars reports overflow and underflow alike, but underflow is only rounding.
template <class Real>
Real underflowed(const Numeral& numeral, const std::string& text) {
  long double wide = 0;
  const bool fits = std::from_chars(text.data(), text.data() + text.size(), wide).ec == std::errc{};
  if (fits ? wide > 1 : text.find("e-") == std::string::npos)
    numeral.fail(std::string("is too large for a ") + real_name<Real> + ".");
  return static_cast<Real>(wide);
}

}  // namespace

std::int64_t take_count(Scanner& scanner, const char* what) {
  const Numeral numeral(scanner, what);
  if (!numeral.is_whole()) numeral.fail_as_not("a whole number in plain digits");
  if (numeral.is_negative) numeral.fail("is negative.");
  std::int64_t value = 0;
  const std::string_view digits = numeral.digits;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{})
    numeral.fail("is too large for 64 bits.");
  return value;
}

std::int64_t take_any_index(Scanner& scanner, std::int64_t extent, const char* what) {
  const std::int64_t index = take_count(scanner, what);
  if (index >= 1 && index <= extent) return index - 1;
  scanner.fail(what + (", " + std::to_string(index)) + ", is out of the range from 1 to " +
               std::to_string(extent) + (index == 0 ? ". Matrix Market counts from 1." : "."));
}

template <class Real>
Real take_any_real(Scanner& scanner, const char* what) {
  const Numeral numeral(scanner, what);
  std::string text = lower_case(std::string(numeral.digits));
  if (text.empty() || text[0] == '-') numeral.fail_as_not("a number");
  if (text[0] != 'n') std::replace(text.begin(), text.end(), 'd', 'e');  // Fortran's exponent

  Real value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) numeral.fail_as_not("a number");
  if (error != std::errc{}) value = underflowed<Real>(numeral, text);
  if (std::isnan(value)) value = nan_from<Real>(text);
  return numeral.is_negative ? -value : value;
}

template <class Real>
Real take_any_integer(Scanner& scanner, const char* what) {
  const Numeral numeral(scanner, what);
  if (!numeral.is_whole()) numeral.fail_as_not("a whole number, though the banner says integer");
  std::string_view digits = numeral.digits;
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));

  Real value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (digits.size() > std::numeric_limits<Real>::digits10) {
    char exact[std::numeric_limits<Real>::max_exponent10 + 2];
    const char* const end =
        std::to_chars(exact, std::end(exact), value, std::chars_format::fixed, 0).ptr;
    if (digits != std::string_view(exact, end - exact)) {
      numeral.fail(std::string("is an integer that a ") + real_name<Real> +
                   " cannot hold exactly. To have it rounded, write real in the banner.");
    }
  }
  return numeral.is_negative ? -value : value;
}

template float take_any_real(Scanner&, const char*);
template double take_any_real(Scanner&, const char*);
template float take_any_integer(Scanner&, const char*);
template double take_any_integer(Scanner&, const char*);

}  // namespace wherry::detail::matrix_market
