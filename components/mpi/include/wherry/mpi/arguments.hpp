#pragma once

// Parameters that take any source, so that the rest is compiled once.

#include <wherry/mpi/detail/kind_of.hpp>

namespace wherry::mpi {

/// @addtogroup parameters
/// @{

/// The data of an MPI call. You pass any source or an SoA, and it converts.
/// @tparam is_written Whether the call writes the data.
/// @see send(), for an example.
template <bool is_written>
struct Operand {
  /// Converts from a source or an SoA. Written data cannot be const, or a temporary `std::vector`.
  template <
      class From,
      std::enable_if_t<detail::is_source<From> || detail::has_columns<std::decay_t<From>>, int> = 0>
  Operand(From&& from) {  // NOLINT(bugprone-forwarding-reference-overload)
    if constexpr (detail::has_columns<std::decay_t<From>>) {
      detail::with_columns(from, [&](const auto&... each) { (add(each), ...); });
    } else {
      add(std::forward<From>(from));
    }
  }

  /// @cond
  detail::mpi::Columns columns;
  /// @endcond

 private:
  template <class From>
  void add(From&& from) {
    using Traits = detail::TraitsOf<From>;
    static_assert(!is_written || detail::is_writable_source<From>,
                  "wherry::mpi: a result cannot be const, or a temporary std::vector");
    columns.push_back({Traits::open(from), detail::mpi::kind_of<typename Traits::element>()});
  }
};

/// Data that an MPI call reads: any source, or an SoA.
using Input = Operand<false>;
/// Data that an MPI call writes: any source that is not const, or an SoA.
using Output = Operand<true>;

/// @}

}  // namespace wherry::mpi
