"""klujax's handles. They hold no native memory: the solver's cache has what they stand for."""

from typing import Any, NamedTuple, Self

import jax
import numpy as np

from wherry import _core

_STALE = (
    "a compiled function holds this handle's values as constants, and would miss a refactor. "
    "Call factor for a new handle."
)


class KLUHandleManager:
    """A handle that can be closed, also by `with`."""

    is_closed = False

    def close(self) -> None:
        self.is_closed = True

    def require_open(self) -> None:
        if self.is_closed:
            raise _core.Error("this handle has been closed.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


@jax.tree_util.register_static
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
    rows: jax.Array
    columns: jax.Array
    values: jax.Array

    def are_traced(self) -> bool:
        return any(isinstance(each, jax.core.Tracer) for each in self)


def is_compiling() -> bool:
    return isinstance(jax.numpy.zeros(()), jax.core.Tracer)


class KLUNumeric(KLUHandleManager):
    """What `factor` returns. Made inside `jit`, `grad` or `vmap`, it is a pytree of its arrays."""

    def __init__(self, matrices: Matrices) -> None:
        self._matrices = matrices
        self._is_captured = False

    @property
    def size(self) -> int:
        return self._matrices.values.shape[0] if self._matrices.values.ndim == 2 else 1

    def get(self) -> Matrices:
        self.require_open()
        self._is_captured |= is_compiling() and not self._matrices.are_traced()
        return self._matrices

    def set(self, matrices: Matrices) -> None:
        if self._is_captured:
            raise _core.Error(_STALE)
        self._matrices = matrices


jax.tree_util.register_pytree_node(
    KLUNumeric, lambda numeric: (numeric._matrices, None), lambda _, it: KLUNumeric(Matrices(*it))
)


@jax.tree_util.register_static
class ReferencedNumeric(KLUNumeric):
    """One that was made outside them. `refactor` changes it for compiled functions too."""

    def __init__(self, matrices: Matrices) -> None:
        super().__init__(matrices)
        self._references: list[Any] = [jax.new_ref(each) for each in matrices]
        self._is_known = True

    def close(self) -> None:
        super().close()
        self._references = []

    def get(self) -> Matrices:
        self.require_open()
        if not jax.sharding.get_abstract_mesh().manual_axes:
            return Matrices(*(each[...] for each in self._references))
        if not self._is_known:
            raise _core.Error(_STALE)
        return super().get()  # since pmap cannot capture a reference

    def set(self, matrices: Matrices) -> None:
        self.require_open()
        self._is_known &= not (is_compiling() or matrices.are_traced())
        super().set(matrices if self._is_known else self._matrices)
        for reference, each in zip(self._references, matrices, strict=True):
            reference[...] = each
