#pragma once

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

}  // namespace wherry::detail::mpi
