#pragma once

#include "../command.hpp"

namespace wherry::cli {

Exit run_info(bool as_json);

}  // namespace wherry::cli
