#pragma once

// Turns the result of a function into the values that its outputs hold.

#include <new>
#include <wherry/soa/detail/fields.hpp>

namespace wherry::detail {

/// The element of an output that is `std::ignore`.
struct Dropped {
  Dropped() = default;
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION explicit Dropped(const T& /*value*/) {}
};

template <class To, class From, class = void>
inline constexpr bool has_operator_to = false;
template <class To, class From>
inline constexpr bool
    has_operator_to<To, From, std::void_t<decltype(std::declval<const From&>().operator To())>> =
        true;

template <class To, class From>
struct Conversion;

/// Converts one `List` to the values of another, and makes a `Whole` of them.
template <class To, class From>
struct EachConversion {
  static constexpr bool exists = false;
};
template <std::size_t... I, class... To, class... From>
struct EachConversion<Items<std::index_sequence<I...>, To...>,
                      Items<std::index_sequence<I...>, From...>> {
  static constexpr bool exists = (Conversion<To, From>::exists && ...);

  template <class Whole>
  KOKKOS_FORCEINLINE_FUNCTION static Whole record([[maybe_unused]] const List<From...>& from) {
    return Whole{Conversion<To, From>::of(item<I>(from))...};
  }
  KOKKOS_FORCEINLINE_FUNCTION static List<To...> list([[maybe_unused]] const List<From...>& from) {
    return {{Conversion<To, From>::of(item<I>(from))}...};
  }
};

/// A `static_cast`, or for two records one for each field.
template <class To, class From>
struct Conversion {
 private:
  using ByField = EachConversion<FieldsOf<To>, FieldsOf<From>>;
  static constexpr bool is_users_own =
      std::is_aggregate_v<From> && (std::is_convertible_v<From, To> || has_operator_to<To, From>);
  static constexpr bool goes_by_field = Fields<To>::is_record && Fields<From>::is_record &&
                                        !std::is_same_v<To, From> && !is_users_own;

  static constexpr bool can() {
    if constexpr (goes_by_field) {
      return ByField::exists;
    } else if constexpr (std::is_aggregate_v<To>) {  // which C++20 would fill only in part
      return std::is_convertible_v<const From&, To> || has_operator_to<To, From>;
    } else {
      return std::is_constructible_v<To, const From&>;
    }
  }

 public:
  static constexpr bool exists = can();

  KOKKOS_FORCEINLINE_FUNCTION static To of(const From& from) {
    if constexpr (goes_by_field) {
      return ByField::template record<To>(Fields<From>::of(from));
    } else {
      return static_cast<To>(from);
    }
  }
};

/// Kokkos's own constructor is not for device code in every version.
template <class ToReal, class Real>
struct Conversion<Kokkos::complex<ToReal>, std::complex<Real>> {
  static constexpr bool exists = true;
  KOKKOS_FORCEINLINE_FUNCTION static Kokkos::complex<ToReal> of(const std::complex<Real>& from) {
    return {static_cast<ToReal>(from.real()), static_cast<ToReal>(from.imag())};
  }
};

/// Deals a `Result` out to outputs of these types: a field to each, or all of it to a lone output
/// that can hold it.
template <class Result, class... Outputs>
struct Split {
  static constexpr bool is_whole =
      sizeof...(Outputs) == 1 &&
      ((!std::is_same_v<Outputs, Dropped> && Conversion<Outputs, Result>::exists) && ...);
  using Parts = std::conditional_t<is_whole, List<Result>, FieldsOf<Result>>;
  using Each = EachConversion<List<Outputs...>, Parts>;

  static constexpr bool counts_agree = Parts::size == sizeof...(Outputs);
  static constexpr bool types_agree = !counts_agree || Each::exists;

  KOKKOS_FORCEINLINE_FUNCTION static List<Outputs...> of(const Result& result) {
    if constexpr (is_whole) {
      return Each::list({{result}});
    } else {
      return Each::list(Fields<Result>::of(result));
    }
  }
};

/// Assignment, also for plain data whose own is not for device code, such as a `std::tuple`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void put(T& place, const T& value) {
  if constexpr (std::is_trivially_copy_assignable_v<T>) {
    place = value;
  } else {
    ::new (static_cast<void*>(&place)) T(value);
  }
}

template <std::size_t... I, class... Ts>
KOKKOS_FORCEINLINE_FUNCTION void put_each(const Items<std::index_sequence<I...>, Ts...>& values,
                                          Ts&... places) {
  (put(places, item<I>(values)), ...);
}

}  // namespace wherry::detail
