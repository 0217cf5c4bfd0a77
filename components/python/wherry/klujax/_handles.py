"""klujax's handles. They hold no native memory: the solver's cache has what they stand for."""

from typing import Any, NamedTuple, Self

import jax
import numpy as np

from wherry import _core

_CONFLICT = (
    "pmap and shard_map cannot follow a refactor of a handle that they capture. "
    "Call factor inside them, or use solve_with_symbol."
)


class KLUHandleManager:
    """A handle that can be closed, also by `with`. To JAX it is a constant."""

    def __init_subclass__(cls) -> None:
        jax.tree_util.register_static(cls)

    is_closed = False

    def close(self) -> None:
        self.is_closed = True

    def require_open(self) -> None:
        if self.is_closed:
            raise _core.Error(f"this {type(self).__name__} has been closed.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


class KLUSymbolic(KLUHandleManager):
    """What `analyze` returns."""

    def __init__(self, n: int | None) -> None:
        self.n = n
        """The size of the matrix, unless it was traced."""

    @property
    def raw(self) -> int:
        """Any number does as a raw handle."""
        self.require_open()
        return 1

    @property
    def handle(self) -> np.uint64:
        return np.uint64(self.raw)


class Matrices(NamedTuple):
    """What `factor` returns inside `jit` or `vmap`. A `refactor` returns a new one."""

    rows: jax.Array
    columns: jax.Array
    values: jax.Array

    def are_traced(self) -> bool:
        """Or would be by the next operation."""
        return any(isinstance(each, jax.core.Tracer) for each in (*self, jax.numpy.zeros(())))


class KLUNumeric(KLUHandleManager):
    """What `factor` returns outside them. `refactor` changes it, also for compiled functions."""

    def __init__(self, matrices: Matrices) -> None:
        self.size: int = matrices.values.shape[0] if matrices.values.ndim == 2 else 1
        self._references: list[Any] = [jax.new_ref(each) for each in matrices]
        # pmap cannot capture a reference. It gets the values, which must then stay as they are.
        self._known: Matrices | None = matrices
        self._is_in_pmap = False

    def close(self) -> None:
        super().close()
        self._references, self._known = [], None

    def get(self) -> Matrices:
        self.require_open()
        if not jax.sharding.get_abstract_mesh().manual_axes:
            return Matrices(*(each[...] for each in self._references))
        if self._known is None:
            raise _core.Error(_CONFLICT)
        self._is_in_pmap = True
        return self._known

    def set(self, matrices: Matrices) -> None:
        self.require_open()
        if self._is_in_pmap:
            raise _core.Error(_CONFLICT)
        self._known = None if self._known is None or matrices.are_traced() else matrices
        for reference, each in zip(self._references, matrices, strict=True):
            reference[...] = each
