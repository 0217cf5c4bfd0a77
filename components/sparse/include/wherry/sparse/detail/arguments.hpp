#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/sparse/detail/engine.hpp>

namespace wherry::detail::sparse {

template <class T>
constexpr Scalar scalar_of() {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double> ||
                    std::is_same_v<T, Kokkos::complex<float>> ||
                    std::is_same_v<T, Kokkos::complex<double>>,
                "wherry::sparse::Solver: the type must be float, double or a complex of either");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::float32 : Scalar::float64;
  return sizeof(T) == 8 ? Scalar::complex64 : Scalar::complex128;
}

template <Access access, class From>
Argument argument_for(const From& from) {
  using Traits = TraitsOf<From>;
  using Value = typename Traits::element;
  static constexpr Demand demand{
      access,        Order::any,     Traits::rank,
      sizeof(Value), alignof(Value), false,
      false,         nullptr,        &signature_with<typename Traits::data_type>,
      nullptr};
  return {Traits::open(from), &demand};
}

}  // namespace wherry::detail::sparse
