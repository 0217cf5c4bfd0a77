#pragma once

// The data of a message, without its type.

#include <vector>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail::mpi {

/// With the size of an element, this gives MPI's datatype.
enum class Kind { bytes, boolean, character, integer, natural, real, complex };

struct Column {
  SourceRef source;
  Kind kind;
};

/// One for most sources, and one for each column of an SoA.
using Columns = std::vector<Column>;

}  // namespace wherry::detail::mpi
