#pragma once

// Which bytes of an element a kernel has to write.

#include <cstring>
#include <wherry/memory/detail/data_type.hpp>

#if __has_builtin(__builtin_clear_padding) && __has_builtin(__builtin_bit_cast)
#define WHERRY_SEES_MEMBERS 1
#else
#define WHERRY_SEES_MEMBERS 0
#endif

namespace wherry::detail {

template <class T>
inline constexpr bool is_complex_without_padding =
    std::is_same_v<T, Kokkos::complex<float>> || std::is_same_v<T, Kokkos::complex<double>>;

#if WHERRY_SEES_MEMBERS
template <class T>
constexpr bool make_from_bytes() {
  struct Bytes {
    unsigned char all[sizeof(T)];
  };
  [[maybe_unused]] const T made = __builtin_bit_cast(T, Bytes{});
  return true;
}

/// A valid union, as in `std::optional`, may leave any of its bytes unwritten. The one way to learn
/// of one at any depth is that it keeps a `bit_cast` from being a constant expression.
template <class T, class = void>
inline constexpr bool surely_holds_no_union = false;
template <class T>
inline constexpr bool surely_holds_no_union<T, std::enable_if_t<make_from_bytes<T>()>> = true;
#endif

/// Zeroes the padding of a `T`. Returns false where there is no telling which bytes that is.
template <class T>
bool clear_padding(void* element) {
#if WHERRY_SEES_MEMBERS
  constexpr std::size_t quick_to_compile = 4096;
  if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= quick_to_compile) {
    if constexpr (surely_holds_no_union<T>) {
      __builtin_clear_padding(static_cast<T*>(element));
      return true;
    }
  }
#endif
  if constexpr (std::is_empty_v<T>) std::memset(element, 0, sizeof(T));
  return std::is_empty_v<T> || is_complex_without_padding<T>;
}

using ClearPadding = bool (*)(void* element);

/// Null for a scalar, and unless `wanted`, so that other accessors compile nothing for it.
template <class T, bool wanted>
constexpr ClearPadding padding_clearer() {
  if constexpr (wanted && !std::is_scalar_v<T>) {
    return &clear_padding<T>;
  } else {
    return nullptr;
  }
}

}  // namespace wherry::detail
