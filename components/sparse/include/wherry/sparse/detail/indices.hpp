#pragma once

// The compiled part of a Pattern.

#include <memory>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail::sparse {

struct Structure;

/// A one-dimensional source of 32- or 64-bit integers.
struct IndexList {
  SourceRef source;
  bool is_signed;
};

enum class Format { coo, csr, csc };

/// Throws a `ShapeError` that names the first bad entry.
std::shared_ptr<const Structure> make_structure(Format format, std::int64_t n,
                                                const IndexList& first, const IndexList& second,
                                                const Label& call);

/// Throws a `ShapeError` unless the two are equal.
std::int64_t square_size(std::int64_t rows, std::int64_t columns, const Label& call);

}  // namespace wherry::detail::sparse
