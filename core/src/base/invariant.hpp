#pragma once

#include <cstdio>
#include <cstdlib>

#ifdef __has_feature
#define WHERRY_IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define WHERRY_IS_SANITIZED (__SANITIZE_ADDRESS__ || __SANITIZE_THREAD__)
#endif

/// Aborts if one of Wherry's own invariants is broken, in a debug or a sanitizer build. Nothing
/// that a user does within the rules, or against them, may trip it.
#define WHERRY_ASSERT(condition)                       \
  (!::wherry::detail::checks_invariants || (condition) \
       ? void()                                        \
       : ::wherry::detail::invariant_is_broken(#condition, __FILE__, __LINE__))

namespace wherry::detail {

#if !defined(NDEBUG) || WHERRY_IS_SANITIZED
constexpr bool checks_invariants = true;
#else
constexpr bool checks_invariants = false;
#endif

[[noreturn]] inline void invariant_is_broken(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "wherry: internal error at %s:%d: %s does not hold.\n", file, line,
               condition);
  std::abort();
}

}  // namespace wherry::detail
