#pragma once

// Finds the raw Views in a functor, where the compiler can tell: in the members of an aggregate,
// nested ones included, and in the captures of a lambda under nvcc.

#include <type_traits>
#include <utility>
#include <wherry/launch/detail/launch.hpp>
#include <wherry/space/detail/execution_spaces.hpp>

namespace wherry::detail {

template <class T, Memory memory, class = void>
inline constexpr bool is_view_in = false;
template <class T, Memory memory>
inline constexpr bool is_view_in<T, memory, std::enable_if_t<Kokkos::is_view<T>::value>> =
    MemorySpaceTraits<typename T::memory_space>::known&&
        MemorySpaceTraits<typename T::memory_space>::memory == memory;

/// Initialises any one member. It declines nested aggregates, so braces descend into them.
template <std::size_t>
struct AnyMember {
  template <class T, std::enable_if_t<!std::is_aggregate_v<T> || std::is_empty_v<T>, int> = 0>
  KOKKOS_FUNCTION operator T() const;
};

template <Memory memory>
struct ViewIn {
  template <class T>
  static constexpr bool includes = is_view_in<T, memory>;
};

template <class Kind>
struct MemberOfKind {
  template <class T, std::enable_if_t<Kind::template includes<T>, int> = 0>
  KOKKOS_FUNCTION operator T() const;
};

/// Initialises only members that take anything, which the probe above would also.
struct NoMember {};

template <class Aggregate, class Next, class Before, class = void>
inline constexpr bool takes_next = false;
template <class Aggregate, class Next, std::size_t... before>
inline constexpr bool takes_next<Aggregate, Next, std::index_sequence<before...>,
                                 std::void_t<decltype(Aggregate{AnyMember<before>{}..., Next{}})>> =
    true;

template <class Functor, class Kind>
struct Holds {
  template <std::size_t member = 0>
  static constexpr bool from() {
    using Before = std::make_index_sequence<member>;
    constexpr std::size_t most_members = 48;
    if constexpr (!std::is_aggregate_v<Functor> || member == most_members) {
      return Kind::template includes<Functor>;
    } else if constexpr (!takes_next<Functor, AnyMember<member>, Before>) {
      return false;
    } else if constexpr (takes_next<Functor, MemberOfKind<Kind>, Before> &&
                         !takes_next<Functor, NoMember, Before>) {
      return true;
    } else {
      return from<member + 1>();
    }
  }
};

/// nvcc's wrapper for a lambda: three flags, a tag, a signature, and then the captures.
template <template <bool, bool, bool, class, class, class...> class Wrapper, bool a, bool b, bool c,
          class Tag, class Result, class... Parameters, class... Captures, class Kind>
struct Holds<Wrapper<a, b, c, Tag, Result(Parameters...), Captures...>, Kind> {
  static constexpr bool from() { return (Holds<std::remove_cv_t<Captures>, Kind>::from() || ...); }
};

template <class Functor>
constexpr RawViews raw_views_in() {
  if constexpr (has_device) {
    return {Holds<Functor, ViewIn<Memory::host>>::from(),
            Holds<Functor, ViewIn<Memory::device>>::from()};
  } else {
    return {Holds<Functor, ViewIn<Memory::host>>::from(), false};
  }
}

}  // namespace wherry::detail
