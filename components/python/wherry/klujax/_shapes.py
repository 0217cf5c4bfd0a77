"""klujax's shapes and types, as the primitives take them."""

import jax
import jax.numpy as jnp
from jax.typing import ArrayLike

from wherry import _core


def indices(rows: ArrayLike, columns: ArrayLike) -> tuple[jax.Array, jax.Array]:
    """Both as int32, or as int64 if that might lose one."""
    first, second = jnp.asarray(rows), jnp.asarray(columns)
    for name, each in (("Ai", first), ("Aj", second)):
        if each.size > 0 and not jnp.issubdtype(each.dtype, jnp.integer):
            raise TypeError(f"{name} must hold integers, but holds {each.dtype}.")
    if first.ndim != 1 or first.shape != second.shape:
        raise _core.ShapeError(
            f"Ai and Aj must both have shape (n_nz,), but have {first.shape} and {second.shape}."
        )
    dtype = jnp.int32 if first.dtype == second.dtype == jnp.int32 else jnp.int64
    return first.astype(dtype), second.astype(dtype)


def in_double(*arrays: ArrayLike) -> list[jax.Array]:
    if not jax.config.read("jax_enable_x64"):
        raise _core.Error("wherry.klujax works in double precision, but jax_enable_x64 is off.")
    dtype = jnp.complex128 if any(map(jnp.iscomplexobj, arrays)) else jnp.float64
    return [jnp.asarray(each, dtype) for each in arrays]


def require_values(values: jax.Array, rows: jax.Array) -> None:
    if values.ndim not in (1, 2) or values.shape[-1:] != rows.shape:
        raise _core.ShapeError(
            f"Ax must have shape ({rows.size},) or (n_lhs, {rows.size}) for these indices, but has "
            f"{values.shape}."
        )


def batched(
    values: jax.Array, vectors: jax.Array, name: str
) -> tuple[jax.Array, jax.Array, tuple[int, ...]]:
    """As (batch, entries) and (batch, n, rhs), each with its own batch, and the result's shape.

    Two dimensions of the vectors are (n, rhs) beside one matrix, and (batch, n) beside a batch.
    """
    if vectors.ndim not in (1, 2, 3):
        raise _core.ShapeError(f"{name} must have 1 to 3 dimensions, but has {vectors.shape}.")
    has_batch = vectors.ndim == 3 or vectors.ndim == values.ndim == 2
    one = vectors.shape[1:] if has_batch else vectors.shape
    matrices = values if values.ndim == 2 else values[None]
    sides = vectors if has_batch else vectors[None]
    if matrices.shape[0] != sides.shape[0] and 1 not in (matrices.shape[0], sides.shape[0]):
        raise _core.ShapeError(
            f"Ax has shape {values.shape} and {name} has {vectors.shape}, whose batches differ."
        )
    batch = jnp.broadcast_shapes(matrices.shape[:1], sides.shape[:1])
    shape = (*batch, *one) if has_batch or values.ndim == 2 else one
    return matrices, sides if sides.ndim == 3 else sides[..., None], shape
