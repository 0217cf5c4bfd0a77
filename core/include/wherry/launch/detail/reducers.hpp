#pragma once

// Makes Kokkos's reducers give the same on every space and version, and joins several into one.

#include <limits>
#include <wherry/launch/detail/functor_hooks.hpp>
#include <wherry/launch/detail/list.hpp>

namespace wherry::detail {

template <class T, class = void>
inline constexpr bool is_reducer = false;
template <class T>
inline constexpr bool
    is_reducer<T, std::void_t<typename T::reducer, typename T::result_view_type>> = true;

/// A reducer whose result goes to an Array, and not to its own View.
template <class Reducer, class Target>
struct Into {
  using value_type = typename Reducer::value_type;

  Reducer reducer;
  Target target;
};

template <class T>
inline constexpr bool is_into = false;
template <class Reducer, class Target>
inline constexpr bool is_into<Into<Reducer, Target>> = true;
template <class Reducer, class Target>
inline constexpr bool is_reducer<Into<Reducer, Target>> = true;

template <class T, class... Others>
inline constexpr bool is_among = (std::is_same_v<T, Others> || ...);

template <class T>
using SumIdentity = decltype(Kokkos::reduction_identity<T>::sum());
template <class T>
using Ordering = decltype(std::declval<const T&>() < std::declval<const T&>());

/// Stands for a plain result among several.
template <class T>
struct Adding {
  using value_type = T;
  KOKKOS_FORCEINLINE_FUNCTION static void init(T& value) {
    if constexpr (is_valid<SumIdentity, T>) {
      value = Kokkos::reduction_identity<T>::sum();
    } else {
      value = T();
    }
  }
};

/// Kokkos before 5 starts an extreme at the largest finite number, which no infinity replaces.
template <class T>
void widen([[maybe_unused]] T& start) {
#if !__FINITE_MATH_ONLY__
  if constexpr (std::is_floating_point_v<T>) {
    start = start < 0 ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::infinity();
  }
#endif
}

/// Of two equal values the first counts, as in a serial loop.
template <class T, class Place>
KOKKOS_FORCEINLINE_FUNCTION void take_first_of_equal([[maybe_unused]] const T& best,
                                                     [[maybe_unused]] Place& place,
                                                     [[maybe_unused]] const T& other,
                                                     [[maybe_unused]] const Place& others_place) {
  if constexpr (is_valid<Ordering, Place>) {
    if (other == best && others_place < place) place = others_place;
  }
}

/// What is known of one of Kokkos's own reducers.
template <class Reducer, class = void>
struct BuiltIn {
  static constexpr bool is_known = false;
};

template <template <class, class> class Kind, class T, class Space>
struct BuiltIn<Kind<T, Space>,
               std::enable_if_t<
                   std::is_arithmetic_v<T> &&
                   is_among<Kind<T, Space>, Kokkos::Sum<T, Space>, Kokkos::Prod<T, Space>,
                            Kokkos::Min<T, Space>, Kokkos::Max<T, Space>, Kokkos::MinMax<T, Space>,
                            Kokkos::LAnd<T, Space>, Kokkos::LOr<T, Space>, Kokkos::BAnd<T, Space>,
                            Kokkos::BOr<T, Space>>>> {
  using Reducer = Kind<T, Space>;
  using Value = typename Reducer::value_type;
  static constexpr bool is_known = true;
  static constexpr bool has_places = false;
  static constexpr bool has_both_ends = std::is_same_v<Reducer, Kokkos::MinMax<T, Space>>;
  static constexpr bool is_extreme =
      has_both_ends || is_among<Reducer, Kokkos::Min<T, Space>, Kokkos::Max<T, Space>>;

  /// Old Kokkos has no identities for `bool` and `char`, so a byte's stand in.
  static Value start(bool has_terms) {
    using Byte = std::conditional_t<std::is_signed_v<T>, signed char, unsigned char>;
    using Twin = Kind<std::conditional_t<sizeof(T) == 1, Byte, T>, Kokkos::HostSpace>;
    typename Twin::value_type identity{};
    Twin(identity).init(identity);
    Value value{};
    if constexpr (has_both_ends) {
      value.min_val = identity.min_val;
      value.max_val = identity.max_val;
      if (has_terms) widen(value.min_val), widen(value.max_val);
    } else {
      value = static_cast<Value>(identity);
      if (is_extreme && has_terms) widen(value);
    }
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void break_ties(Value& /*to*/, const Value& /*from*/) {}
};

template <template <class, class, class> class Kind, class T, class Place, class Space>
struct BuiltIn<Kind<T, Place, Space>,
               std::enable_if_t<
                   std::is_arithmetic_v<T> &&
                   is_among<Kind<T, Place, Space>, Kokkos::MinLoc<T, Place, Space>,
                            Kokkos::MaxLoc<T, Place, Space>, Kokkos::MinMaxLoc<T, Place, Space>>>> {
  using Reducer = Kind<T, Place, Space>;
  using Value = typename Reducer::value_type;
  static constexpr bool is_known = true;
  static constexpr bool has_places = true;
  static constexpr bool has_both_ends = std::is_same_v<Reducer, Kokkos::MinMaxLoc<T, Place, Space>>;

  static Value start(bool has_terms) {
    Value value{};
    Kind<T, Place, Kokkos::HostSpace>(value).init(value);
    if constexpr (has_both_ends) {
      if (has_terms) widen(value.min_val), widen(value.max_val);
    } else {
      if (has_terms) widen(value.val);
    }
    return value;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void break_ties(Value& to, const Value& from) {
    if constexpr (has_both_ends) {
      take_first_of_equal(to.min_val, to.min_loc, from.min_val, from.min_loc);
      take_first_of_equal(to.max_val, to.max_loc, from.max_val, from.max_loc);
    } else {
      take_first_of_equal(to.val, to.loc, from.val, from.loc);
    }
  }
};

/// A built-in reducer whose result does not depend on the order of its terms.
template <class Reducer>
struct OrderFree {
  using value_type = typename Reducer::value_type;

  Reducer reducer;
  value_type start;

  KOKKOS_FORCEINLINE_FUNCTION void init(value_type& value) const { value = start; }
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& to, const value_type& from) const {
    reducer.join(to, from);
    BuiltIn<Reducer>::break_ties(to, from);
  }
};

template <class Reducer>
inline constexpr bool is_built_in_reducer = false;
template <class Reducer>
inline constexpr bool is_built_in_reducer<OrderFree<Reducer>> = true;

/// With no terms, the result is the reducer's own identity.
template <class Reducer>
auto order_free(const Reducer& reducer, [[maybe_unused]] bool has_terms) {
  if constexpr (is_into<Reducer>) {
    return order_free(reducer.reducer, has_terms);
  } else if constexpr (BuiltIn<Reducer>::is_known) {
    return OrderFree<Reducer>{reducer, BuiltIn<Reducer>::start(has_terms)};
  } else {
    return reducer;
  }
}

template <class Reducer>
using HooksOf = Hooks<typename Reducer::value_type>;

/// Several reducers as one. It has no `final`, since its results may be joined further.
template <class Reducers>
struct Combined;

template <std::size_t... I, class... Reducers>
struct Combined<Items<std::index_sequence<I...>, Reducers...>> {
  using value_type = List<typename Reducers::value_type...>;

  List<Reducers...> reducers;

  KOKKOS_FORCEINLINE_FUNCTION void init(value_type& value) const {
    (HooksOf<Reducers>::init(item<I>(reducers), item<I>(value)), ...);
  }
  KOKKOS_FORCEINLINE_FUNCTION void join(value_type& to, const value_type& from) const {
    (HooksOf<Reducers>::join(item<I>(reducers), item<I>(to), item<I>(from)), ...);
  }
  KOKKOS_FORCEINLINE_FUNCTION void finish(value_type& value) const {
    (HooksOf<Reducers>::final(item<I>(reducers), item<I>(value)), ...);
  }
};

template <class Reducer>
inline constexpr bool is_combined = false;
template <class Reducers>
inline constexpr bool is_combined<Combined<Reducers>> = true;

template <class Reducer>
inline constexpr bool breaks_ties = false;
template <class Reducer>
inline constexpr bool breaks_ties<OrderFree<Reducer>> = BuiltIn<Reducer>::has_places;
template <class Indices, class... Reducers>
inline constexpr bool breaks_ties<Combined<Items<Indices, Reducers...>>> = (breaks_ties<Reducers> ||
                                                                            ...);

template <class... Reducers>
Combined<List<Reducers...>> combine(const Reducers&... reducers) {
  return {list_of(reducers...)};
}

}  // namespace wherry::detail
