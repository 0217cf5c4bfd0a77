#pragma once

#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/source.hpp>

namespace wherry::detail {

/// The length that all the sources share. Null entries are scalars, and the first `inputs` entries
/// are inputs. Throws a `ShapeError` that names every shape if they differ.
std::int64_t common_length(const Label& label, const SourceRef* sources, int inputs, int count);

}  // namespace wherry::detail
