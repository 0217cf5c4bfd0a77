#pragma once

#include "matrix_market/source.hpp"

namespace wherry::detail::matrix_market {

/// Reads the entries that the file holds, to its end. An array's have no indices. The lists have
/// room for `copies` times as many.
template <class T>
Coo<T> read_stored(Source& source, int copies);

}  // namespace wherry::detail::matrix_market
