#pragma once

// Matrix Market files. This header needs no Kokkos, and nothing in it needs Kokkos to be running.

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>
#include <wherry/diagnostics/error.hpp>

namespace wherry {

/// A file cannot be read or written, or is malformed.
class FileError : public Error {
 public:
  FileError(const std::string& path, std::int64_t line, const std::string& cause);

  /// Counts from 1. It is 0 where no one line is at fault.
  std::int64_t line() const { return line_; }

 private:
  std::int64_t line_;
};

namespace detail::matrix_market {

struct Source;

template <class T>
inline constexpr bool is_scalar =
    std::is_same_v<T, float> || std::is_same_v<T, double> ||
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

}  // namespace detail::matrix_market

namespace sparse::matrix_market {

enum class Format { coordinate, array };
enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

/// All entries, of both triangles, as `Pattern::from_coo` and `Solver` take them. Indices count
/// from 0, and entries at one place add.
template <class T>
struct Coo {
  static_assert(detail::matrix_market::is_scalar<T>,
                "wherry::sparse::matrix_market::Coo: the type must be float, double or a "
                "std::complex of either");
  std::int64_t row_count = 0;
  std::int64_t column_count = 0;
  std::vector<std::int64_t> rows{};
  std::vector<std::int64_t> columns{};
  std::vector<T> values{};
};

/// Row-major, like a solver's (n, rhs).
template <class T>
struct Dense {
  static_assert(detail::matrix_market::is_scalar<T>,
                "wherry::sparse::matrix_market::Dense: the type must be float, double or a "
                "std::complex of either");
  std::int64_t row_count = 0;
  std::int64_t column_count = 0;
  std::vector<T> values{};
};

struct Header {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t row_count = 0;
  std::int64_t column_count = 0;
  std::int64_t entries = 0;  // in the file, so without the mirrored ones
};

/// What a header may claim.
struct Limits {
  /// Entries in the file.
  std::int64_t max_entries = 2'000'000'000;

  /// Rows, columns, or elements of a `Dense`, beyond those that the entries could fill.
  std::int64_t max_empty = 10'000'000;
};

/// Reads the header at once, and the entries with one call of `coo` or `dense`. Either takes a file
/// of either format.
class Reader {
 public:
  explicit Reader(const std::string& path, const Limits& limits = {});
  Reader(Reader&& other) noexcept;
  Reader& operator=(Reader&& other) noexcept;
  ~Reader();

  const Header& header() const { return header_; }

  template <class T>
  Coo<T> coo();

  template <class T>
  Dense<T> dense();

 private:
  std::unique_ptr<detail::matrix_market::Source> source_;
  Header header_;
};

/// How a matrix is stored. One that would lose something by it is refused.
struct Storage {
  Symmetry symmetry = Symmetry::general;

  /// The default is `real` or `complex`, as the type is.
  std::optional<Field> field{};
};

// These write the coordinate and the array format. A failure leaves an existing file as it was.
template <class T>
void write(const std::string& path, const Coo<T>& matrix, const Storage& storage = {});
template <class T>
void write(const std::string& path, const Dense<T>& matrix, const Storage& storage = {});

}  // namespace sparse::matrix_market
}  // namespace wherry
