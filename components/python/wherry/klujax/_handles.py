"""klujax's handles. They hold no native memory: the solver's cache has what they stand for."""

from typing import Any, NamedTuple, Self

import jax

from wherry import _core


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

    handle = raw


class Matrices(NamedTuple):
    """What `factor` returns inside `jit` or `vmap`. A `refactor` returns a new one."""

    rows: jax.Array
    columns: jax.Array
    values: jax.Array


class KLUNumeric(KLUHandleManager):
    """What `factor` returns outside them. `refactor` changes it, also for compiled functions."""

    def __init__(self, matrices: Matrices) -> None:
        self.size: int = matrices.values.shape[0] if matrices.values.ndim == 2 else 1
        self._references: list[Any] = [jax.new_ref(each) for each in matrices]

    def close(self) -> None:
        super().close()
        self._references = []

    def get(self) -> Matrices:
        self.require_open()
        return Matrices(*(each[...] for each in self._references))

    def set(self, matrices: Matrices) -> None:
        self.require_open()
        for reference, each in zip(self._references, matrices, strict=True):
            reference[...] = each
