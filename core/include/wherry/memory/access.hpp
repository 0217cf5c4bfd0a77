#pragma once

namespace wherry {

/// How a kernel uses its data.
enum class Access { in, inout, overwrite };

}  // namespace wherry
