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

/// Thrown when a file cannot be read or written, or is malformed.
/// @ingroup matrix_market
/// @see sparse::matrix_market::Reader
class FileError : public Error {
 public:
  /// Makes an error whose message has the path, the line number and the cause.
  FileError(const std::string& path, std::int64_t line, const std::string& cause);

  /// Returns the number of the faulty line, counted from 1, or 0 if no single line is at fault.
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

/// @addtogroup matrix_market
/// @{

/// Says whether a file lists entries with their indices (`coordinate`) or all elements (`array`).
enum class Format { coordinate, array };
/// The type of a file's values. A `pattern` file has none, and each entry is read as 1.
enum class Field { real, integer, complex, pattern };
/// The symmetry of a file's matrix. Unless it is `general`, the file stores only one triangle.
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

/// A sparse matrix in coordinate form, as Pattern::from_coo() and Solver take it.
///
/// It holds the entries of both triangles, even if the matrix is symmetric. Entries with the same
/// row and column are added together.
/// @tparam T `float`, `double`, or a `std::complex` of either.
/// @see Reader and write(), for examples.
template <class T>
struct Coo {
  static_assert(detail::matrix_market::is_scalar<T>,
                "wherry::sparse::matrix_market::Coo: the type must be float, double or a "
                "std::complex of either");
  std::int64_t row_count = 0;           ///< The number of rows.
  std::int64_t column_count = 0;        ///< The number of columns.
  std::vector<std::int64_t> rows{};     ///< The row of each entry, counted from 0.
  std::vector<std::int64_t> columns{};  ///< The column of each entry, counted from 0.
  std::vector<T> values{};              ///< The value of each entry.
};

/// A dense matrix, such as the right-hand sides of a system.
/// @tparam T `float`, `double`, or a `std::complex` of either.
/// @see Reader::dense()
template <class T>
struct Dense {
  static_assert(detail::matrix_market::is_scalar<T>,
                "wherry::sparse::matrix_market::Dense: the type must be float, double or a "
                "std::complex of either");
  std::int64_t row_count = 0;     ///< The number of rows.
  std::int64_t column_count = 0;  ///< The number of columns.
  std::vector<T> values{};        ///< The elements, in row-major order.
};

/// What the first lines of a file say about its matrix.
/// @see Reader::header()
struct Header {
  Format format = Format::coordinate;     ///< How the entries are listed.
  Field field = Field::real;              ///< The type of the values.
  Symmetry symmetry = Symmetry::general;  ///< The symmetry of the matrix.
  std::int64_t row_count = 0;             ///< The number of rows.
  std::int64_t column_count = 0;          ///< The number of columns.
  std::int64_t entries = 0;               ///< The entries in the file, without mirrored ones.
};

/// Upper bounds on the sizes in a file's header, so that a bad file cannot cause a huge allocation.
/// @see Reader
struct Limits {
  /// The largest number of entries in the file.
  std::int64_t max_entries = 2'000'000'000;

  /// The largest number of rows, columns or elements of a Dense beyond what the entries could fill.
  std::int64_t max_empty = 10'000'000;
};

/// Reads one Matrix Market file.
///
/// The constructor reads the header. One call of coo() or dense() then reads the entries. Both
/// accept a file of either format.
/// @par Example
/// @snippet sparse_test.cpp Reader
class Reader {
 public:
  /// Opens a file and reads its header.
  /// @param path The file, which may be a pipe. It must not be compressed.
  /// @param limits The largest sizes that the header may state.
  /// @throws FileError if the file cannot be opened, or its header is malformed or exceeds a limit.
  explicit Reader(const std::string& path, const Limits& limits = {});
  /// @{

  /// Takes over the file of `other`.
  Reader(Reader&& other) noexcept;
  Reader& operator=(Reader&& other) noexcept;
  /// @}
  /// Closes the file.
  ~Reader();

  /// Returns the file's header, from which you can choose a scalar type.
  const Header& header() const { return header_; }

  /// Reads the entries as a sparse matrix.
  /// @tparam T `float`, `double`, or a `std::complex` of either.
  /// @return The file's entries in their order, followed by their mirror images if it has a
  ///   symmetry.
  /// @throws FileError if the file is malformed, or `T` cannot hold a value.
  /// @throws OutOfMemory if the matrix does not fit in memory.
  /// @throws Error if this Reader has already read its entries.
  template <class T>
  Coo<T> coo();

  /// Reads the entries as a dense matrix. Entries with the same row and column are added together.
  ///
  /// `T` and the errors are as for coo().
  template <class T>
  Dense<T> dense();

 private:
  std::unique_ptr<detail::matrix_market::Source> source_;
  Header header_;
};

/// Says how write() stores a matrix.
/// @see write(), for an example.
struct Storage {
  /// The symmetry to declare. Unless it is `general`, only the lower triangle is written.
  Symmetry symmetry = Symmetry::general;

  /// The type of the values. The default is `real` or `complex`, to match the scalar type.
  std::optional<Field> field{};
};

/// Writes a sparse matrix to a file in the coordinate format.
///
/// Reading the file with the same `T` gives exactly the same values. If the call fails, an existing
/// file is left as it was.
/// @param path The file to create or replace.
/// @param matrix The whole matrix, with both triangles even if `storage` has a symmetry.
/// @param storage The symmetry and the type of the values.
/// @throws FileError if the file cannot be written, or `storage` would change the matrix.
/// @throws ShapeError if the sizes in `matrix` disagree, or an entry lies outside it.
/// @par Example
/// @snippet sparse_test.cpp write
template <class T>
void write(const std::string& path, const Coo<T>& matrix, const Storage& storage = {});
/// Writes a dense matrix to a file in the array format.
///
/// It is otherwise like the overload above.
template <class T>
void write(const std::string& path, const Dense<T>& matrix, const Storage& storage = {});

/// @}

}  // namespace sparse::matrix_market
}  // namespace wherry
