#pragma once

// Makes a functor's hooks mean the same on every Kokkos. Some launches need a declared
// `value_type`, an old Kokkos needs a `join` on volatile references, and a new one overlooks a
// tagged `init`.

#include <cstdint>
#include <wherry/launch/detail/functor_hooks.hpp>

namespace wherry::detail {

/// Threads of a device pass partial results through volatile memory, which a class cannot be
/// assigned to or from. Its bytes can.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void copy_volatile(volatile T& to, const volatile T& from) {
  if constexpr (std::is_scalar_v<T>) {
    to = from;
  } else {
    using Byte [[gnu::may_alias]] = unsigned char;
    using Int [[gnu::may_alias]] = std::uint32_t;
    if constexpr (alignof(T) >= sizeof(Int)) {
      for (std::size_t i = 0; i < sizeof(T) / sizeof(Int); ++i) {
        reinterpret_cast<volatile Int*>(&to)[i] = reinterpret_cast<const volatile Int*>(&from)[i];
      }
    } else {
      for (std::size_t i = 0; i < sizeof(T); ++i) {
        reinterpret_cast<volatile Byte*>(&to)[i] = reinterpret_cast<const volatile Byte*>(&from)[i];
      }
    }
  }
}

/// Calls `owner`'s ordinary `join`, with the tag if it takes one, or adds if it has none.
template <class Tag, class Owner, class To, class From>
KOKKOS_FORCEINLINE_FUNCTION void plain_join([[maybe_unused]] const Owner& owner, To&& to,
                                            From&& from) {
  if constexpr (!has_hook<JoinCall, Owner, Tag, To, From>) {
    to += from;
  } else if constexpr (std::is_void_v<Tag>) {
    owner.join(to, from);
  } else {
    owner.join(Tag{}, to, from);
  }
}

template <class Tag, class Owner, class T>
KOKKOS_FORCEINLINE_FUNCTION void join_volatile(const Owner& owner, volatile T& to,
                                               const volatile T& from) {
  T sum;
  T term;
  copy_volatile<T>(sum, to);
  copy_volatile<T>(term, from);
  plain_join<Tag>(owner, sum, static_cast<const T&>(term));
  copy_volatile<T>(to, sum);
}

template <class Functor>
struct Extensible {
  static_assert(
      !std::is_final_v<Functor>,
      "wherry: this reduction needs adapting to this Kokkos, so its functor cannot be final");
  using type = Functor;
};

template <class Functor, class Value>
struct WithValueType : Extensible<Functor>::type {
  using value_type = Value;
  explicit WithValueType(const Functor& functor) : Functor(functor) {}
};

/// One idle iteration, for a Kokkos that would skip the hooks of an empty reduction.
template <class Functor, class Value>
struct HooksAlone : WithValueType<Functor, Value> {
  using WithValueType<Functor, Value>::WithValueType;
  template <class... Args>
  KOKKOS_FUNCTION void operator()(Args&&... /*args*/) const {}
};

/// Kokkos picks the form of `join` that goes with the launch.
template <class Functor, class Tag, class Value>
struct WithVolatileJoin : WithValueType<Functor, Value> {
  using WithValueType<Functor, Value>::WithValueType;
  using Element = std::remove_extent_t<Value>;
  using To = std::conditional_t<std::is_array_v<Value>, volatile Element*, volatile Element&>;
  using From =
      std::conditional_t<std::is_array_v<Value>, const volatile Element*, const volatile Element&>;
  struct NoTag {};

  KOKKOS_FUNCTION void join(To to, From from) const {
    const Functor& functor = *this;
    if constexpr (std::is_array_v<Value>) {
      // The length is known only at run time, so there is no room for copies.
      Kokkos::memory_fence();
      plain_join<Tag>(functor, const_cast<Element*>(to), const_cast<const Element*>(from));
      Kokkos::memory_fence();
    } else {
      join_volatile<Tag>(functor, to, from);
    }
  }
  KOKKOS_FUNCTION void join(std::conditional_t<std::is_void_v<Tag>, NoTag, Tag> /*tag*/, To to,
                            From from) const {
    join(to, from);
  }
};

/// As a reducer, a functor has its hooks called without the tag, which these put back.
template <class Functor, class Tag, class Value>
struct AsReducer : WithValueType<Functor, Value> {
  using WithValueType<Functor, Value>::WithValueType;
  using reducer = AsReducer;
  using To = Accumulator<Value>;
  using From = Accumulator<const Value>;

  KOKKOS_FUNCTION void init(To value) const { Functor::init(Tag{}, value); }
  KOKKOS_FUNCTION void join(To to, From from) const {
    if constexpr (std::is_array_v<Value> && !has_hook<JoinCall, Functor, Tag, To, From>) {
      for (int i = 0; i < static_cast<int>(this->value_count); ++i) to[i] += from[i];
    } else {
      plain_join<Tag>(static_cast<const Functor&>(*this), to, from);
    }
  }
  KOKKOS_FUNCTION void final([[maybe_unused]] To value) const {
    if constexpr (has_hook<FinalCall, Functor, Tag, To>) Functor::final(Tag{}, value);
  }
};

template <class T>
using Addition = decltype(std::declval<T>() += std::declval<T>());
template <class F>
using PlainCallOperator = decltype(&F::operator());

template <class Functor, class Tag, class Value>
constexpr bool lacks_volatile_join() {
  using Argument = Accumulator<Value>;
  using Volatile = Accumulator<volatile Value>;
  if constexpr (compat::needs_volatile_join &&
                has_hook<JoinCall, Functor, Tag, Argument, Argument>) {
    return !has_hook<JoinCall, Functor, Tag, Volatile, Volatile>;
  } else if constexpr (compat::needs_volatile_join && std::is_class_v<Value>) {
    return !is_valid<Addition, Volatile>;
  } else {
    return false;
  }
}

/// The functor itself wherever Kokkos takes it as it is.
template <class Tag, class Value, class Functor>
decltype(auto) for_this_kokkos(const Functor& functor) {
  using Argument = Accumulator<Value>;
  constexpr bool hides_value_type = !std::is_void_v<Value> &&
                                    std::is_void_v<typename DeclaredValue<Functor, void>::type> &&
                                    !is_valid<PlainCallOperator, Functor>;
  if constexpr (lacks_volatile_join<Functor, Tag, Value>()) {
    return WithVolatileJoin<Functor, Tag, Value>(functor);
  } else if constexpr (compat::ignores_tagged_init && !std::is_void_v<Tag> &&
                       has_hook<InitCall, Functor, Tag, Argument>) {
    return AsReducer<Functor, Tag, Value>(functor);
  } else if constexpr (hides_value_type) {
    return WithValueType<Functor, Value>(functor);
  } else {
    return functor;
  }
}

}  // namespace wherry::detail
