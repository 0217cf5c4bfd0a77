#pragma once

// The form in which Kokkos holds a partial result. It moves whole words of four bytes, and aligns
// them to at most 16, whatever the type asks for.

#include <cstdint>
#include <cstring>
#include <wherry/memory/detail/data_type.hpp>

namespace wherry::detail {

template <class T>
inline constexpr bool is_overaligned = alignof(T) > 16 && is_plain_data<T>;

template <class T, bool = is_overaligned<T>>
struct alignas(alignof(T) < 4 ? 4 : alignof(T)) Carrier {
  T value;
};
template <class T>
struct alignas(16) Carrier<T, true> {
  unsigned char bytes[sizeof(T)];
};

struct alignas(4) CarrierWord {
  unsigned char bytes[4];
};

/// A `Carrier` for a `T`. For a `T[]`, an array of the same elements or of words.
template <class Value, class Element = std::remove_extent_t<Value>>
using Carried =
    std::conditional_t<std::is_array_v<Value>,
                       std::conditional_t<sizeof(Element) % 4 == 0, Element, CarrierWord>[],
                       Carrier<Element>>;

/// Gives the `Value`, which may be const, that is being carried.
template <class Value, class = void>
class Opened {
 public:
  template <class Given>
  KOKKOS_FORCEINLINE_FUNCTION explicit Opened(Given& carrier) : value(carrier.value) {}
  Value& value;
};

template <class Element>
class Opened<Element[]> {
 public:
  template <class Unit>
  KOKKOS_FORCEINLINE_FUNCTION explicit Opened(Unit* units)
      : value(reinterpret_cast<Element*>(units)) {}
  Element* value;
};

/// An aligned copy, which goes back at the end of its scope.
template <class Value>
class Opened<Value, std::enable_if_t<!std::is_array_v<Value> && is_overaligned<Value>>> {
  using Plain = std::remove_const_t<Value>;
  using Given = std::conditional_t<std::is_const_v<Value>, const Carrier<Plain>, Carrier<Plain>>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Opened(Given& carrier) : value(copy_), carrier_(carrier) {
    memcpy(static_cast<void*>(&copy_), carrier.bytes, sizeof copy_);
  }
  KOKKOS_FORCEINLINE_FUNCTION ~Opened() {
    if constexpr (!std::is_const_v<Value>) memcpy(carrier_.bytes, &value, sizeof value);
  }
  Opened(const Opened&) = delete;
  Opened& operator=(const Opened&) = delete;

  Value& value;

 private:
  Plain copy_;
  Given& carrier_;
};

/// Old Kokkos passes a device's partial results through volatile memory, which a class cannot be
/// assigned to or from. Its words can.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void copy_volatile(volatile Carrier<T>& to,
                                               const volatile Carrier<T>& from) {
  using Plain = std::conditional_t<alignof(Carrier<T>) >= 8, std::uint64_t, std::uint32_t>;
  using Word [[gnu::may_alias]] = Plain;
  if constexpr (std::is_scalar_v<T>) {
    to.value = from.value;
  } else {
    for (std::size_t i = 0; i < sizeof(Carrier<T>) / sizeof(Word); ++i)
      reinterpret_cast<volatile Word*>(&to)[i] = reinterpret_cast<const volatile Word*>(&from)[i];
  }
}

}  // namespace wherry::detail
