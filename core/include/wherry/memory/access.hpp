#pragma once

namespace wherry {

/// Says whether a kernel reads its data (`in`), updates it (`inout`) or replaces it (`overwrite`).
/// @ingroup accessors
enum class Access { in, inout, overwrite };

}  // namespace wherry
