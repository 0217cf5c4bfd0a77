#pragma once

// The part of the checks that is compiled into kernels.

#include <wherry/memory/detail/slot.hpp>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

/// Zero, but the compiler cannot know that. A launch on a real host space tells it so, and that
/// one fact removes every check from the kernel: see `Unchecked`.
extern const int opaque_zero;

/// The same for each `wherry::kokkos::View` in host memory, while all of those are at home.
extern const int opaque_zero_for_views;

/// A template, since nvcc would otherwise decide it before any inlining.
template <class T>
[[gnu::always_inline]] inline bool is_known(T value) {
  return __builtin_constant_p(value) != 0;
}

/// The element to use for an index that a checker has to see. Throws where it can for a bad index,
/// and for an accessor that has no data.
[[gnu::cold]] void* checked_element(Source* source, const std::int64_t* index, const Demand& demand,
                                    bool may_throw = true);

/// So many bytes that still hold their poison were surely never written.
inline constexpr std::int64_t conclusive_bytes = 8;

/// Whether a checker notes which elements of an `Overwrite` are indexed, since one may have too few
/// bytes to tell.
constexpr bool notes_indexing(std::int64_t element_size, bool has_members) {
  return element_size < conclusive_bytes || has_members;
}

/// Says that the kernel can now reach the elements without `checked_element`.
[[gnu::cold]] void note_raw_access(Source& source);

/// Where a kernel leaves the first bad index of one accessor. Room for one element follows it.
struct Fault {
  int is_taken;
  std::int64_t index[max_rank];

  /// Returns a harmless element to use instead.
  template <class T, class... Index>
  KOKKOS_FUNCTION T* take(Index... given) {
    if (Kokkos::atomic_exchange(&is_taken, 1) == 0) {
      [[maybe_unused]] int d = 0;
      ((index[d++] = static_cast<std::int64_t>(given)), ...);
    }
    char* const room = reinterpret_cast<char*>(this + 1);
    const std::size_t excess = reinterpret_cast<std::uintptr_t>(room) % alignof(T);
    return reinterpret_cast<T*>(room + (alignof(T) - excess) % alignof(T));
  }
};

struct CheckedHandle : Handle {
  mutable Fault* fault = nullptr;
};

#if defined(WHERRY_CHECK_BOUNDS) && WHERRY_CHECK_BOUNDS
constexpr bool checks_bounds = true;
#else
constexpr bool checks_bounds = false;
#endif

#if defined(WHERRY_SINGLE_SPACE) && (WHERRY_SINGLE_SPACE + 0 || 0 - WHERRY_SINGLE_SPACE - 1 == 1)
constexpr bool single_space = true;  // for 1, or for a definition with no value
#else
constexpr bool single_space = false;
#endif

}  // namespace wherry::detail
