#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

/// `width` neighbouring elements, as the words that one instruction of a device moves. Each index
/// is a constant, so they stay in registers.
template <class T, int width>
struct [[gnu::may_alias]] alignas(width * sizeof(T)) Packet {
  static constexpr int bytes = width * sizeof(T);
  using Word = std::conditional_t<(bytes >= 4), std::uint32_t, std::uint16_t>;
  static constexpr int word_bytes = sizeof(Word);
  static constexpr int word_count = bytes / word_bytes;
  using Narrow = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;

  Word words[word_count];

  template <int lane>
  KOKKOS_FORCEINLINE_FUNCTION T get() const {
    constexpr int at = lane * sizeof(T);
    T value;
    if constexpr (sizeof(T) < sizeof(Word)) {
      const auto bits = static_cast<Narrow>(words[at / word_bytes] >> (8 * (at % word_bytes)));
      std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    } else {
      std::memcpy(static_cast<void*>(&value), &words[at / word_bytes], sizeof(T));
    }
    return value;
  }

  /// The lane must still be zero.
  template <int lane>
  KOKKOS_FORCEINLINE_FUNCTION void set(const T& value) {
    constexpr int at = lane * sizeof(T);
    if constexpr (sizeof(T) < sizeof(Word)) {
      Narrow bits;
      std::memcpy(&bits, &value, sizeof(T));
      words[at / word_bytes] |= static_cast<Word>(Word{bits} << (8 * (at % word_bytes)));
    } else {
      std::memcpy(&words[at / word_bytes], &value, sizeof(T));
    }
  }

  /// The packet that begins `skip` bytes into this one and goes on in `next`.
  KOKKOS_FORCEINLINE_FUNCTION Packet shifted(const Packet& next, unsigned skip) const {
    Word all[2 * word_count];
    for (int w = 0; w < word_count; ++w) {
      all[w] = words[w];
      all[word_count + w] = next.words[w];
    }
    if constexpr (word_count > 2) drop_words<2>(all, (skip & 8U) != 0);
    if constexpr (word_count > 1) drop_words<1>(all, (skip & 4U) != 0);
    const unsigned bits = alignof(T) % word_bytes == 0 ? 0 : 8 * (skip % word_bytes);
    Packet result;
    for (int w = 0; w < word_count; ++w) {
      const std::uint64_t both = std::uint64_t{all[w + 1]} << (8 * word_bytes) | all[w];
      result.words[w] = static_cast<Word>(both >> bits);
    }
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static unsigned phase_of(const T* first) {
    return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first)) % bytes;
  }

  /// Off alignment it reads two aligned packets, so up to `width` elements on either side.
  KOKKOS_FORCEINLINE_FUNCTION static Packet load(const T* first) {
    const unsigned phase = phase_of(first);
    const auto* aligned =
        reinterpret_cast<const Packet*>(reinterpret_cast<const char*>(first) - phase);
    const Packet low = aligned[0];
    if (phase == 0) return low;
    const Packet high = aligned[1];
    return low.shifted(high, phase);
  }

 private:
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION static void drop_words(Word (&all)[2 * word_count], bool drops) {
    for (int w = 0; w + count < 2 * word_count; ++w) all[w] = drops ? all[w + count] : all[w];
  }
};

/// A packet of one element, of any type.
template <class T>
struct Lone {
  T value;

  template <int>
  KOKKOS_FORCEINLINE_FUNCTION const T& get() const {
    return value;
  }
};

}  // namespace wherry::detail
