#pragma once

#include "matrix_market/format.hpp"

namespace wherry::detail::matrix_market {

// Each gives the header of the matrix's file. It throws if the matrix is inconsistent, or if
// storing it so would lose something.
template <class T>
Header header_for(const std::string& path, const Coo<T>& matrix, const Storage& storage);
template <class T>
Header header_for(const std::string& path, const Dense<T>& matrix, const Storage& storage);

}  // namespace wherry::detail::matrix_market
