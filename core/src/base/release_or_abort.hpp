#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace wherry::detail {

/// For a copy back in a destructor, which cannot throw. To go on would be to go on with stale data.
template <class Release>
void release_or_abort(const char* what, const Release& release,
                      const char* member = "release") noexcept {
  try {
    release();
  } catch (const std::exception& error) {
    std::fprintf(stderr,
                 "%s\nwherry: %s could not be released, so the program ends. Call its %s() to "
                 "catch this.\n",
                 error.what(), what, member);
    std::abort();
  }
}

}  // namespace wherry::detail
