#pragma once

// Which bytes of an element a kernel need not write.

#include <cstring>
#include <wherry/memory/detail/data_type.hpp>

#if __has_builtin(__builtin_clear_padding)
#define WHERRY_KNOWS_PADDING 1
#else
#define WHERRY_KNOWS_PADDING 0
#endif

namespace wherry::detail {

template <class T>
inline constexpr bool may_have_padding = std::is_union_v<T> ||
                                         (std::is_class_v<T> &&
                                          !std::has_unique_object_representations_v<T>);
template <class Real>
inline constexpr bool may_have_padding<Kokkos::complex<Real>> = false;

/// Zeroes the padding of a `T`, or all of it where there is no telling.
template <class T>
void clear_padding(void* element) {
#if WHERRY_KNOWS_PADDING
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_union_v<T>) {
    __builtin_clear_padding(static_cast<T*>(element));
    return;
  }
#endif
  std::memset(element, 0, sizeof(T));
}

using ClearPadding = void (*)(void* element);

/// Null unless `wanted`, so that other accessors compile nothing for it.
template <class T, bool wanted>
constexpr ClearPadding padding_clearer() {
  if constexpr (wanted && may_have_padding<T>) {
    return &clear_padding<T>;
  } else {
    return nullptr;
  }
}

}  // namespace wherry::detail
