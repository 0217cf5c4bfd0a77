#pragma once

// Parameters that take any source and forget its type, so that the solver compiles only once.

#include <wherry/sparse/detail/arguments.hpp>

namespace wherry::sparse {

/// @addtogroup parameters
/// @{

/// An array argument of a solver. You pass any source, and it converts.
///
/// Pass a pointer as `wherry::in(pointer, extents...)`, or through wherry::inout() for a result.
/// @tparam T The solver's scalar type, which the source's elements must have.
/// @tparam access Whether the solver reads or writes the array.
/// @tparam highest_rank The largest number of dimensions that the source may have.
/// @see Solver, for an example.
template <class T, Access access, int highest_rank>
struct Operand : detail::sparse::Argument {
  /// Converts from a source. A result cannot be const, or a temporary `std::vector`.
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

/// Matrix values that a solver reads: a source of shape (entries) or (batch, entries).
template <class T>
using Values = Operand<T, Access::in, 2>;

/// Matrix values that a solver writes: a source of shape (entries) or (batch, entries).
template <class T>
using ValuesOut = Operand<T, Access::overwrite, 2>;

/// Vectors that a solver reads: a source of shape (n), (batch, n) or (batch, n, rhs).
template <class T>
using Vectors = Operand<T, Access::in, 3>;

/// Vectors that a solver writes: a source of shape (n), (batch, n) or (batch, n, rhs).
template <class T>
using VectorsOut = Operand<T, Access::overwrite, 3>;

/// Selects the systems that a solver works on. You pass a source, and it converts.
/// @see Solver
struct Mask : detail::sparse::Argument {
  /// Selects all systems.
  Mask() : Argument{} {}

  /// Converts from a source with one `bool` or integer for each system. A 0 leaves that system out.
  template <class From, std::enable_if_t<detail::is_source<From>, int> = 0>
  Mask(const From& from) : Argument(detail::sparse::argument_for<Access::in>(from)) {
    static_assert(detail::TraitsOf<From>::rank == 1 &&
                      std::is_integral_v<typename detail::TraitsOf<From>::element>,
                  "wherry::sparse::Solver: the mask has one bool or integer for each system");
  }
};

/// Says where a solver runs. You pass a `Space` or an execution space instance, and it converts.
/// @see Solver
struct Where : detail::sparse::Place {
  /// Converts from a `Space`.
  Where(Space given) : Place{given} {}

  /// Converts from a Kokkos execution space instance, which must outlive this object.
  template <class Exec, std::enable_if_t<detail::is_instance<Exec>, int> = 0>
  Where(const Exec& exec)
      : Place{std::nullopt, detail::queue_of(detail::ExecutionTraits<Exec>::space, exec)} {}
};

/// @}

}  // namespace wherry::sparse
