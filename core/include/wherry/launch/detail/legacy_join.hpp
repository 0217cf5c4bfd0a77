#pragma once

// Lets reductions that are written for current Kokkos run on an old one, which needs a declared
// `value_type` and a `join` on volatile references.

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
  if constexpr (has_tagged_hook<JoinCall, Owner, Tag, To, From>) {
    owner.join(Tag{}, to, from);
  } else if constexpr (is_valid<JoinCall, Owner, To, From>) {
    owner.join(to, from);
  } else {
    to += from;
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

template <class Functor, class Value>
struct WithValueType : Functor {
  using value_type = Value;
  explicit WithValueType(const Functor& functor) : Functor(functor) {}
};

/// Old Kokkos looks for the tagged `join` of a tagged launch only, so both forms are here.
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

/// Old Kokkos also ignores an `init` or `final` without the tag of a tagged launch.
template <class Functor, class Tag, class Value>
struct WithTaggedInit : Functor {
  explicit WithTaggedInit(const Functor& functor) : Functor(functor) {}
  KOKKOS_FUNCTION void init(Tag /*tag*/, Accumulator<Value> value) const { Functor::init(value); }
};
template <class Functor, class Tag, class Value>
struct WithTaggedFinal : Functor {
  explicit WithTaggedFinal(const Functor& functor) : Functor(functor) {}
  KOKKOS_FUNCTION void final(Tag /*tag*/, Accumulator<Value> value) const { Functor::final(value); }
};

template <class F>
using PlainCallOperator = decltype(&F::operator());

template <class Functor, class Tag, class Value>
struct Adapted {
  using Arg = Accumulator<Value>;
  template <template <class...> class Hook>
  static constexpr bool lacks_tag = !std::is_void_v<Tag> && is_valid<Hook, Functor, Arg> &&
                                    !has_tagged_hook<Hook, Functor, Tag, Arg>;

  static constexpr bool joins =
      compat::needs_volatile_join &&
      (std::is_class_v<Value> || has_hook<JoinCall, Functor, Tag, Arg, Arg>);
  static constexpr bool hides_value_type =
      std::is_void_v<typename DeclaredValue<Functor, void>::type> &&
      !is_valid<PlainCallOperator, Functor>;

  using Joined = std::conditional_t<
      joins, WithVolatileJoin<Functor, Tag, Value>,
      std::conditional_t<hides_value_type, WithValueType<Functor, Value>, Functor>>;
  using Initialised = std::conditional_t<compat::needs_volatile_join && lacks_tag<InitCall>,
                                         WithTaggedInit<Joined, Tag, Value>, Joined>;
  using type = std::conditional_t<compat::needs_volatile_join && lacks_tag<FinalCall>,
                                  WithTaggedFinal<Initialised, Tag, Value>, Initialised>;
};

/// The functor itself wherever Kokkos takes it as it is.
template <class Tag, class Value, class Functor>
decltype(auto) for_this_kokkos(const Functor& functor) {
  if constexpr (!compat::needs_value_type || std::is_void_v<Value>) {
    return functor;
  } else {
    using Steps = Adapted<Functor, Tag, Value>;
    if constexpr (std::is_same_v<typename Steps::type, Functor>) {
      return functor;
    } else {
      return typename Steps::type(typename Steps::Initialised(typename Steps::Joined(functor)));
    }
  }
}

}  // namespace wherry::detail
