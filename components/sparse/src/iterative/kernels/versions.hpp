#pragma once

// Every difference between versions of Kokkos Kernels is decided here.

#include <KokkosKernels_config.h>

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_gauss_seidel.hpp>
#include <KokkosSparse_spiluk.hpp>
#include <KokkosSparse_sptrsv.hpp>

#ifdef KOKKOSKERNELS_VERSION
#define WHERRY_KERNELS_VERSION KOKKOSKERNELS_VERSION
#else
#define WHERRY_KERNELS_VERSION 30400
#endif

namespace wherry::detail::sparse::versions {

#if WHERRY_KERNELS_VERSION >= 40600
namespace kernels = KokkosSparse;
#else
namespace kernels = KokkosSparse::Experimental;
#endif

/// ILU takes n integers for each row of its widest level. Version 3.4 lets its levels be split
/// before it does, and has an algorithm with one thread a row.
inline constexpr bool can_split_ilu_levels = WHERRY_KERNELS_VERSION < 30500;
#if WHERRY_KERNELS_VERSION < 30500
inline constexpr auto ilu_algorithm = KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_RP;
#else
inline constexpr auto ilu_algorithm = KokkosSparse::Experimental::SPILUKAlgorithm::SEQLVLSCHD_TP1;
#endif

/// Whether the analysis of a triangle goes through all rows once for each level.
inline constexpr bool scans_rows_for_each_level = WHERRY_KERNELS_VERSION < 30500;

/// Whether a triangular solve with one thread a row adds to what its result held before.
inline constexpr bool solves_triangles_onto_result = WHERRY_KERNELS_VERSION >= 30500;

#if WHERRY_KERNELS_VERSION < 30500

// The public functions pass these calls on to this class. But they also instantiate two other kinds
// of Gauss-Seidel, which makes them several times as slow to compile.
template <class Handle, class Matrix>
using PointGaussSeidel =
    KokkosSparse::Impl::PointGaussSeidel<Handle, typename decltype(Matrix::starts)::const_type,
                                         typename decltype(Matrix::columns)::const_type,
                                         typename decltype(Matrix::values)::const_type>;

template <class Handle, class Matrix>
void colour(Handle& handle, const Matrix& a, bool is_symmetric) {
  PointGaussSeidel<Handle, Matrix>(&handle, a.n, a.n, a.starts, a.columns, is_symmetric)
      .initialize_symbolic();
}

template <class Handle, class Matrix, class View>
void take_values(Handle& handle, const Matrix& a, const View& inverse_diagonal) {
  PointGaussSeidel<Handle, Matrix>(&handle, a.n, a.n, a.starts, a.columns, a.values,
                                   inverse_diagonal, true)
      .initialize_numeric();
}

template <class Handle, class Matrix, class View>
void sweep(Handle& handle, const Matrix& a, const View& r, const View& z) {
  PointGaussSeidel<Handle, Matrix>(&handle, a.n, a.n, a.starts, a.columns, a.values)
      .apply(z, r, true);
}

#else

template <class Handle, class Matrix>
void colour(Handle& handle, const Matrix& a, bool is_symmetric) {
  kernels::gauss_seidel_symbolic(&handle, a.n, a.n, a.starts, a.columns, is_symmetric);
}

template <class Handle, class Matrix, class View>
void take_values(Handle& handle, const Matrix& a, const View& inverse_diagonal) {
  kernels::gauss_seidel_numeric(&handle, a.n, a.n, a.starts, a.columns, a.values, inverse_diagonal,
                                true);
}

template <class Handle, class Matrix, class View>
void sweep(Handle& handle, const Matrix& a, const View& r, const View& z) {
  kernels::symmetric_gauss_seidel_apply(&handle, a.n, a.n, a.starts, a.columns, a.values, z, r,
                                        true, true, typename View::value_type(1), 1);
}

#endif

}  // namespace wherry::detail::sparse::versions
