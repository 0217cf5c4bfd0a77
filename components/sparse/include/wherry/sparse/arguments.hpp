#pragma once

// Parameters that take any source and forget its type, so that the solver compiles only once.

#include <wherry/sparse/detail/arguments.hpp>

namespace wherry::sparse {

template <class T, Access access, int highest_rank>
struct Operand : detail::sparse::Argument {
  template <class From, std::enable_if_t<detail::is_source<From>, int> = 0>
  Operand(From&& from)  // NOLINT(bugprone-forwarding-reference-overload)
      : Argument(detail::sparse::argument_for<access>(from)) {
    using Traits = detail::TraitsOf<From>;
    static_assert(std::is_same_v<typename Traits::element, detail::Element<T>>,
                  "wherry::sparse::Solver: values, b and x must hold the solver's own type");
    static_assert(Traits::rank >= 1 && Traits::rank <= highest_rank,
                  "wherry::sparse::Solver: values are (entries) or (batch, entries), and b and x "
                  "are (n), (batch, n) or (batch, n, rhs)");
    static_assert(access == Access::in || detail::is_writable_source<From>,
                  "wherry::sparse::Solver: a result cannot be const, or a temporary std::vector");
  }
};

template <class T>
using Values = Operand<T, Access::in, 2>;

template <class T>
using ValuesOut = Operand<T, Access::overwrite, 2>;

template <class T>
using Vectors = Operand<T, Access::in, 3>;

template <class T>
using VectorsOut = Operand<T, Access::overwrite, 3>;

struct Mask : detail::sparse::Argument {
  Mask() : Argument{} {}

  template <class From, std::enable_if_t<detail::is_source<From>, int> = 0>
  Mask(const From& from) : Argument(detail::sparse::argument_for<Access::in>(from)) {
    static_assert(detail::TraitsOf<From>::rank == 1 &&
                      std::is_integral_v<typename detail::TraitsOf<From>::element>,
                  "wherry::sparse::Solver: the mask has one bool or integer for each system");
  }
};

/// An instance must outlive it, as it does in a call.
struct Where : detail::sparse::Place {
  Where(Space given) : Place{given} {}

  template <class Exec, std::enable_if_t<detail::is_instance<Exec>, int> = 0>
  Where(const Exec& exec)
      : Place{std::nullopt, detail::queue_of(detail::ExecutionTraits<Exec>::space, exec)} {}
};

}  // namespace wherry::sparse
