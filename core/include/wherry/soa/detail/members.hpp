#pragma once

// Finds the members of a plain struct.

#include <type_traits>
#include <wherry/launch/detail/list.hpp>

namespace wherry::detail {

inline constexpr std::size_t most_members = 16;

template <std::size_t>
struct AnyValue {
  template <class T>
  KOKKOS_FUNCTION operator T() const;
};

template <class Derived>
struct AnyBaseOf {
  template <class T,
            std::enable_if_t<std::is_base_of_v<T, Derived> && !std::is_same_v<T, Derived>, int> = 0>
  KOKKOS_FUNCTION operator T() const;
};

template <class T, class Values, class = void>
inline constexpr bool takes_values = false;
template <class T, std::size_t... I>
inline constexpr bool
    takes_values<T, std::index_sequence<I...>, std::void_t<decltype(T{AnyValue<I>{}...})>> = true;

/// Braces take a whole member, so they leave no room for the rest where an array begins.
template <class T, class Before, class After, class = void>
inline constexpr bool takes_braces_between = false;
template <class T, std::size_t... before, std::size_t... after>
inline constexpr bool takes_braces_between<
    T, std::index_sequence<before...>, std::index_sequence<after...>,
    std::void_t<decltype(T{AnyValue<before>{}..., {}, AnyValue<after>{}...})>> = true;

template <class T, class First, class = void>
inline constexpr bool begins_with = false;
template <class T, class First>
inline constexpr bool begins_with<T, First, std::void_t<decltype(T{First{}})>> = true;

template <class T, std::size_t count = most_members + 1>
constexpr std::size_t most_values() {
  if constexpr (count == 0 || takes_values<T, std::make_index_sequence<count>>) {
    return count;
  } else {
    return most_values<T, count - 1>();
  }
}

template <class T, std::size_t... I>
constexpr bool has_one_member_for_each(std::index_sequence<I...> /*values*/) {
  return (takes_braces_between<T, std::make_index_sequence<I>,
                               std::make_index_sequence<sizeof...(I) - 1 - I>> &&
          ...);
}

template <class... Members>
KOKKOS_FUNCTION std::bool_constant<(std::is_array_v<Members> || ...)> any_is_array(
    const Members&... /*all*/) {
  return {};
}

/// `of` copies that many members into a `List`.
template <std::size_t count>
struct Members;

#define WHERRY_MEMBERS(count, ...)                               \
  template <>                                                    \
  struct Members<count> {                                        \
    template <class T>                                           \
    KOKKOS_FORCEINLINE_FUNCTION static auto of(const T& whole) { \
      const auto& [__VA_ARGS__] = whole;                         \
      return list_of(__VA_ARGS__);                               \
    }                                                            \
    template <class T>                                           \
    static auto hold_array(const T& whole) {                     \
      const auto& [__VA_ARGS__] = whole;                         \
      return any_is_array(__VA_ARGS__);                          \
    }                                                            \
  };
WHERRY_MEMBERS(1, a)
WHERRY_MEMBERS(2, a, b)
WHERRY_MEMBERS(3, a, b, c)
WHERRY_MEMBERS(4, a, b, c, d)
WHERRY_MEMBERS(5, a, b, c, d, e)
WHERRY_MEMBERS(6, a, b, c, d, e, f)
WHERRY_MEMBERS(7, a, b, c, d, e, f, g)
WHERRY_MEMBERS(8, a, b, c, d, e, f, g, h)
WHERRY_MEMBERS(9, a, b, c, d, e, f, g, h, i)
WHERRY_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
WHERRY_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
WHERRY_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
WHERRY_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
WHERRY_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
WHERRY_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
WHERRY_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#undef WHERRY_MEMBERS

/// How many members a structured binding finds in a `T`, or 0 if it is no plain struct.
template <class T>
constexpr std::size_t member_count() {
  if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T>) {
    return 0;
  } else {
    constexpr std::size_t count = most_values<T>();
    struct Unrelated {};  // fits a first member that takes anything
    constexpr bool has_base = begins_with<T, AnyBaseOf<T>> && !begins_with<T, Unrelated>;
    if constexpr (count == 0 || count > most_members || has_base ||
                  !has_one_member_for_each<T>(std::make_index_sequence<count>{})) {
      return 0;
    } else {  // an array of one element passes all that
      return decltype(Members<count>::hold_array(std::declval<const T&>()))::value ? 0 : count;
    }
  }
}

}  // namespace wherry::detail
