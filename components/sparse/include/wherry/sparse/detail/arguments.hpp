#pragma once

// Parameters that take any source and forget its type, so that the solver compiles only once.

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

template <class T, Access access, int highest_rank>
struct Data : Argument {
  template <class From, std::enable_if_t<is_source<From>, int> = 0>
  Data(From&& from)  // NOLINT(bugprone-forwarding-reference-overload)
      : Argument(argument_for<access>(from)) {
    using Traits = TraitsOf<From>;
    static_assert(std::is_same_v<typename Traits::element, T>,
                  "wherry::sparse::Solver: values, b and x must hold the solver's own type");
    static_assert(Traits::rank >= 1 && Traits::rank <= highest_rank,
                  "wherry::sparse::Solver: values are (entries) or (batch, entries), and b and x "
                  "are (n), (batch, n) or (batch, n, rhs)");
    static_assert(access == Access::in || is_writable_source<From>,
                  "wherry::sparse::Solver: a result cannot be const, or a temporary std::vector");
  }
};

struct Mask : Argument {
  Mask() : Argument{} {}

  template <class From, std::enable_if_t<is_source<From>, int> = 0>
  Mask(const From& from) : Argument(argument_for<Access::in>(from)) {
    static_assert(TraitsOf<From>::rank == 1 && std::is_integral_v<typename TraitsOf<From>::element>,
                  "wherry::sparse::Solver: the mask has one bool or integer for each system");
  }
};

/// An instance must outlive it, as it does in a call.
struct Where : Place {
  Where(Space given) : Place{given} {}

  template <class Exec, std::enable_if_t<is_instance<Exec>, int> = 0>
  Where(const Exec& exec) : Place{std::nullopt, queue_of(ExecutionTraits<Exec>::space, exec)} {}
};

}  // namespace wherry::detail::sparse
