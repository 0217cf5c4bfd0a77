#pragma once

// Parameters that take any source, so that the rest is compiled once.

#include <wherry/mpi/detail/columns.hpp>
#include <wherry/soa/detail/columns.hpp>

namespace wherry::detail::mpi {

template <class T>
constexpr Kind kind_of() {
  if constexpr (std::is_enum_v<T>) {
    return kind_of<std::underlying_type_t<T>>();
  } else {
    if (std::is_same_v<T, bool>) return Kind::boolean;
    if (std::is_same_v<T, char>) return Kind::character;
    if (std::is_integral_v<T>) return std::is_signed_v<T> ? Kind::integer : Kind::natural;
    if (std::is_floating_point_v<T>) return Kind::real;
    const bool is_complex =
        std::is_same_v<T, Kokkos::complex<float>> || std::is_same_v<T, Kokkos::complex<double>>;
    return is_complex ? Kind::complex : Kind::bytes;
  }
}

template <bool is_written>
struct Data {
  template <class From,
            std::enable_if_t<is_source<From> || has_columns<std::decay_t<From>>, int> = 0>
  Data(From&& from) {  // NOLINT(bugprone-forwarding-reference-overload)
    if constexpr (has_columns<std::decay_t<From>>) {
      with_columns(from, [&](const auto&... each) { (add(each), ...); });
    } else {
      add(std::forward<From>(from));
    }
  }

  Columns columns;

 private:
  template <class From>
  void add(From&& from) {
    using Traits = TraitsOf<From>;
    static_assert(!is_written || is_writable_source<From>,
                  "wherry::mpi: a result cannot be const, or a temporary std::vector");
    columns.push_back({Traits::open(from), kind_of<typename Traits::element>()});
  }
};

using Input = Data<false>;
using Output = Data<true>;

}  // namespace wherry::detail::mpi
