#pragma once

#include "matrix_market/format.hpp"
#include "matrix_market/scanner.hpp"

namespace wherry::detail::matrix_market {

/// A file whose header has been read, and found to fit both the file and the limits.
struct Source {
  Source(const std::string& path, const Limits& given);

  /// Throws if `count` things are too many more than the entries could fill.
  void require_filled(std::int64_t count, const char* things) const;

  Scanner scanner;
  Limits limits;
  Header header;
  std::int64_t banner_line = 0;
  std::int64_t size_line = 0;
};

/// As in "1 entry" and "2 entries".
std::string entry_count(std::int64_t count);

/// Reads the entries that the file holds, to its end. An array's have no indices. The lists have
/// room for `copies` times as many.
template <class T>
Coo<T> read_stored(Source& source, int copies);

}  // namespace wherry::detail::matrix_market
