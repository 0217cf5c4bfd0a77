"""klujax 0.5's functions on Wherry's solver, on CPUs and on a GPU.

`Ai` and `Aj` are the rows and columns of the entries, and entries at one place add. `Ax` is (n_nz,)
or (n_lhs, n_nz). `b` is (n_col,) or (n_lhs, n_col, n_rhs). With two dimensions it is (n_col, n_rhs)
beside one matrix, and (n_lhs, n_col) beside a batch. A system that is not solved gives NaN.

Like klujax, this module turns on `jax_enable_x64` when it is imported.
"""

import sys
import warnings
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike

from wherry import _core
from wherry.klujax import _primitives, _shapes
from wherry.klujax._handles import (
    KLUHandleManager,
    KLUNumeric,
    KLUSymbolic,
    Matrices,
    ReferencedNumeric,
    is_compiling,
)

__all__ = [
    "KLUHandleManager",
    "KLUNumeric",
    "KLUSymbolic",
    "analyze",
    "coalesce",
    "dot",
    "factor",
    "free_numeric",
    "free_symbolic",
    "install",
    "refactor",
    "refactor_and_solve",
    "solve",
    "solve_with_numeric",
    "solve_with_symbol",
    "tsolve_with_numeric",
    "tsolve_with_symbol",
]
__version__ = "0.5.3"  # klujax's
COMPLEX_DTYPES = (np.complex64, np.complex128)

jax.config.update("jax_enable_x64", True)


def install() -> None:
    """Makes `import klujax` give this module, and so makes sax use it.

    Call it before importing sax, since klujax itself confines JAX to the CPU.
    """
    this = sys.modules[__name__]
    was_imported = sys.modules.get("klujax", this) is not this
    sys.modules["klujax"] = this
    if "sax.backends.klu" in sys.modules:
        vars(sys.modules["sax.backends.klu"])["klujax"] = this
    if was_imported and _core.backend == "cuda":
        warnings.warn(
            "klujax was imported first, and has made the CPU JAX's default. To use the GPU, call "
            "wherry.klujax.install() before importing sax.",
            stacklevel=2,
        )


def _matrices(Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike) -> Matrices:
    matrices = Matrices(*_shapes.indices(Ai, Aj), *_shapes.in_double(Ax))
    _shapes.require_values(matrices.values, matrices.rows)
    return matrices


def _size_of(symbolic: object) -> int | None:
    """A raw handle, or one of klujax's own, says nothing."""
    if isinstance(symbolic, KLUSymbolic):
        symbolic.require_open()
        return symbolic.n
    return None


@partial(jax.jit, static_argnames=("n", "transposed", "keeps_factors"))
def _solve(
    given: tuple[ArrayLike, ArrayLike, ArrayLike],
    b: ArrayLike,
    n: int | None = None,
    transposed: bool = False,
    keeps_factors: bool = False,
) -> jax.Array:
    rows, columns, values = _matrices(*given)
    values, sides = _shapes.in_double(values, b)
    matrices, vectors, shape = _shapes.batched(values, sides, "b")
    if n is not None and vectors.shape[1] != n:
        raise _core.ShapeError(
            f"the matrix has size {n}, but b of shape {sides.shape} has {vectors.shape[1]} rows."
        )
    return _primitives.solve(
        rows, columns, matrices, vectors, transposed=transposed, keeps_factors=keeps_factors
    ).reshape(shape)


def solve(Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike, b: ArrayLike) -> jax.Array:
    """Returns the x with A x = b."""
    x: jax.Array = _solve((Ai, Aj, Ax), b)
    return x


@jax.jit
def dot(Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike, x: ArrayLike) -> jax.Array:
    """Returns A x."""
    rows, columns, values = _matrices(Ai, Aj, Ax)
    values, sides = _shapes.in_double(values, x)
    matrices, vectors, shape = _shapes.batched(values, sides, "x")
    return _primitives.multiply(rows, columns, matrices, vectors).reshape(shape)


def coalesce(Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike) -> tuple[jax.Array, jax.Array, jax.Array]:
    """Sorts the entries by row and column, and adds up those at one place."""
    with jax.ensure_compile_time_eval():
        given = jnp.stack(_shapes.indices(Ai, Aj))
    places, place_of = np.unique(np.asarray(given), axis=1, return_inverse=True)
    values = jnp.asarray(Ax)
    if values.shape[-1:] != given.shape[1:]:
        raise _core.ShapeError(f"Ax has shape {values.shape}, but Ai has {given.shape[1:]}.")
    sums = jnp.zeros((*values.shape[:-1], places.shape[1]), values.dtype)
    with jax.ensure_compile_time_eval():
        rows, columns = jnp.asarray(places)
    return rows, columns, sums.at[..., place_of.ravel()].add(values)


def analyze(Ai: ArrayLike, Aj: ArrayLike, n_col: int) -> KLUSymbolic:
    """Checks a pattern. Its first solve analyses it, and the result is cached either way."""
    rows, columns = _shapes.indices(Ai, Aj)
    n = None if isinstance(n_col, jax.core.Tracer) else int(n_col)
    for name, each in (("Ai", rows), ("Aj", columns)):
        if n is None or isinstance(each, jax.core.Tracer):
            continue
        for k in np.flatnonzero((np.asarray(each) < 0) | (np.asarray(each) >= n))[:1]:
            raise _core.ShapeError(f"{name}[{k}] is {each[k]}, outside a matrix of size {n}.")
    return KLUSymbolic(n)


def solve_with_symbol(
    Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike, b: ArrayLike, symbolic: KLUSymbolic | ArrayLike
) -> jax.Array:
    """Returns the x with A x = b."""
    x: jax.Array = _solve((Ai, Aj, Ax), b, _size_of(symbolic))
    return x


def tsolve_with_symbol(
    Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike, b: ArrayLike, symbolic: KLUSymbolic | ArrayLike
) -> jax.Array:
    """Returns the x with Aᵀ x = b. Complex values are not conjugated."""
    x: jax.Array = _solve((Ai, Aj, Ax), b, _size_of(symbolic), transposed=True)
    return x


def factor(
    Ai: ArrayLike, Aj: ArrayLike, Ax: ArrayLike, symbolic: KLUSymbolic | ArrayLike
) -> KLUNumeric:
    """Returns a handle for these matrices. Their first solve factors them, for later ones too."""
    _size_of(symbolic)
    matrices = _matrices(Ai, Aj, Ax)
    if is_compiling():
        return KLUNumeric(Matrices(*map(jnp.copy, matrices)))  # so that constants are traced too
    return KLUNumeric(matrices) if matrices.are_traced() else ReferencedNumeric(matrices)


def _matrices_of(numeric: KLUNumeric) -> Matrices:
    if isinstance(numeric, KLUNumeric):
        return numeric.get()
    raise TypeError(f"numeric must come from wherry.klujax.factor, but is {numeric!r}.")


def refactor(
    Ai: ArrayLike,
    Aj: ArrayLike,
    Ax: ArrayLike,
    numeric: KLUNumeric,
    symbolic: KLUSymbolic | ArrayLike,
) -> KLUNumeric:
    """Gives the handle new values. It returns the same handle."""
    _size_of(symbolic)
    old, new = _matrices_of(numeric), _matrices(Ai, Aj, Ax)
    if new.values.size != old.values.size or new.values.dtype != old.values.dtype:
        raise _core.ShapeError(
            f"Ax is {new.values.dtype} of shape {new.values.shape}, but was factored as "
            f"{old.values.dtype} of shape {old.values.shape}. Call factor instead."
        )
    new = Matrices(*(a.astype(b.dtype).reshape(b.shape) for a, b in zip(new, old, strict=True)))
    numeric.set(new)
    return numeric


def _solve_with(numeric: KLUNumeric, b: ArrayLike, symbolic: object, transposed: bool) -> jax.Array:
    rows, columns, values = _matrices_of(numeric)
    # Here klujax takes two dimensions for (n_col, n_rhs) unless the first is the batch.
    if values.ndim == 2 and np.shape(b)[:-1] != values.shape[:1]:
        if values.shape[0] == 1:
            values = values[0]
        elif np.ndim(b) == 2:
            b = jnp.asarray(b)[None]
    x: jax.Array = _solve((rows, columns, values), b, _size_of(symbolic), transposed, True)
    return x


def solve_with_numeric(
    numeric: KLUNumeric, b: ArrayLike, symbolic: KLUSymbolic | ArrayLike
) -> jax.Array:
    """Returns the x with A x = b, for the matrices that were given to `factor`."""
    return _solve_with(numeric, b, symbolic, transposed=False)


def tsolve_with_numeric(
    numeric: KLUNumeric, b: ArrayLike, symbolic: KLUSymbolic | ArrayLike
) -> jax.Array:
    """The same for Aᵀ x = b."""
    return _solve_with(numeric, b, symbolic, transposed=True)


def refactor_and_solve(
    Ai: ArrayLike,
    Aj: ArrayLike,
    Ax: ArrayLike,
    b: ArrayLike,
    numeric: KLUNumeric,
    symbolic: KLUSymbolic | ArrayLike,
) -> tuple[jax.Array, KLUNumeric]:
    """Returns x for the new values, and the handle that has them."""
    return solve_with_symbol(Ai, Aj, Ax, b, symbolic), refactor(Ai, Aj, Ax, numeric, symbolic)


def free_symbolic(symbolic: object, dependency: object = None) -> jax.Array:
    """Closes a handle. Nothing leaks without it."""
    if isinstance(symbolic, KLUHandleManager):
        symbolic.close()
    return jnp.zeros((), jnp.int32)


def free_numeric(numeric: object, dependency: object = None) -> jax.Array:
    """Closes a handle. Nothing leaks without it."""
    return free_symbolic(numeric, dependency)
