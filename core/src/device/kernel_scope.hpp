#pragma once

#include <wherry/diagnostics/label.hpp>

namespace wherry::detail {

/// Says that the calling thread is starting a kernel, with its OpenMP team if `threaded`.
void enter_kernel(const Label& label, bool threaded);
void leave_kernel();

/// The kernel that the calling thread is running, or null.
const Label* enclosing_kernel();

}  // namespace wherry::detail
