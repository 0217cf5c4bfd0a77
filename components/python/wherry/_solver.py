"""The solver's calls, which check types and make the results."""

import operator
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, NoReturn, TypeAlias, Unpack

import numpy as np

from wherry import _arrays, _core
from wherry._arrays import Array, exported
from wherry._options import Options, Progress, python_spelling
from wherry._report import Report, require_solved

Op: TypeAlias = Literal["none", "transpose", "adjoint"]
SparseMatrix: TypeAlias = Any

# In the order of the C++ enumerations.
_SCALARS = ("float32", "float64", "complex64", "complex128")
_FORMATS = ("coo", "csr", "csc")

_INDICES = ("int64", "int32", "uint64", "uint32")
_FLAGS = ("bool", "int8", "uint8", "int16", "uint16", *_INDICES)


def _pattern_of(matrix: SparseMatrix) -> tuple[str, int, Array, Array]:
    if matrix.format not in _FORMATS:
        raise TypeError(f"a matrix in the {matrix.format} format has no order. Use its tocsr().")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise _core.ShapeError(f"the matrix has shape {matrix.shape}, but must be square.")
    lists = (matrix.row, matrix.col) if matrix.format == "coo" else (matrix.indptr, matrix.indices)
    return matrix.format, matrix.shape[0], *lists


def _watch_order(matrix: SparseMatrix) -> Callable[[], bool]:
    """Many of SciPy's functions sort their argument in place, and so reorder its `data`."""
    reference, lists = weakref.ref(matrix), [each.copy() for each in _pattern_of(matrix)[2:]]

    def is_reordered() -> bool:
        now = reference()
        return now is not None and not all(map(np.array_equal, lists, _pattern_of(now)[2:]))

    return is_reordered


def _listener(progress: Callable[[Progress], bool | None] | None) -> Callable[..., bool] | None:
    if progress is None:
        return None
    if not callable(progress):
        raise TypeError(f"progress must be a function, but is {progress!r}.")
    return lambda *at: (answer := progress(Progress(*at))) is None or bool(answer)


def _batched(shape: tuple[int, ...], batch: tuple[int, ...]) -> tuple[int, ...]:
    """The shape of x, given that of b and the batch of the values, if they have one."""
    if len(shape) == 1:
        return (*batch, *shape)
    return (*batch, *shape[1:]) if batch and shape[0] == 1 else shape


class Solver:
    """Solves batches of sparse systems that share a pattern, and checks every answer.

    `Solver(n, rows, columns)` takes the place of each entry, and `Solver(matrix)` those of a SciPy
    matrix's `data`. Entries at one place add. `dtype` is float32, float64, complex64 or complex128.
    It defaults to float64, or to the matrix's own.

    `values` is (entries) or (batch, entries). `b` and `x` are (n), (batch, n) or (batch, n, rhs).
    A batch of 1 is shared. A new `x` is of the same library and device as `b`.

    Each call also takes these keywords:
        active: a flag for each system. The others keep their `x`, or get NaN in a new one.
        space: "serial", "openmp", "cuda" or "automatic". By default, it runs where the arrays are.
        report: if true, a failed system raises no `SolveError`, and the `Report` comes last.
    """

    def __init__(
        self,
        n: int | SparseMatrix,
        rows: Array = None,
        columns: Array = None,
        dtype: object = None,
        **options: Unpack[Options],
    ) -> None:
        form = "coo"
        self._is_reordered: Callable[[], bool] = lambda: False
        if hasattr(n, "nnz"):
            matrix: SparseMatrix = n
            if rows is not None or columns is not None:
                raise TypeError("after a matrix, dtype and the options have to be keywords.")
            if dtype is None and _arrays.dtype_name(matrix.dtype) in _SCALARS:
                dtype = matrix.dtype
            form, n, rows, columns = _pattern_of(matrix)
            if not matrix.has_canonical_format:
                self._is_reordered = _watch_order(matrix)
        elif np.ndim(n) > 0:
            raise TypeError("a Solver takes a SciPy sparse matrix, or n, rows and columns.")
        if unknown := options.keys() - Options.__annotations__.keys():
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"there is no option {min(unknown)}. The options are: {known}.")
        self.dtype: np.dtype[Any] = np.dtype(_arrays.dtype_name(dtype))
        if self.dtype.name not in _SCALARS:
            raise TypeError(f"dtype must be one of {', '.join(_SCALARS)}, but is {self.dtype}.")
        self.n: int = operator.index(n)
        if self.n.bit_length() > 62:
            raise _core.ShapeError(f"a matrix cannot have size {n}.")
        rows = _arrays.checked("rows", rows, _INDICES, range(1, 2))
        columns = _arrays.checked("columns", columns, _INDICES, range(1, 2))
        self.entries: int = columns.shape[0]
        self._starts_from_x = options.get("start_from_x", False)
        self._progress = _listener(options.get("progress"))
        self._factored_batch: tuple[int, ...] = ()
        self._lock = threading.RLock()
        self._is_busy = False
        with python_spelling():
            self._engine = _core.Engine(
                _FORMATS.index(form),
                self.n,
                exported(rows),
                exported(columns),
                _SCALARS.index(self.dtype.name),
                options,
                self._progress,
            )

    def factor(
        self,
        values: Array,
        *,
        active: Array = None,
        space: str | None = None,
        report: bool = False,
    ) -> Report:
        """Keeps the factors, and a copy of the values."""
        values = self._checked_values(values)
        with self._turn():
            outcome = self._engine.factor(self._setting(space, active, values), exported(values))
            self._factored_batch = tuple(values.shape[:-1])
        result = Report(outcome)
        if not report:
            require_solved(result)
        return result

    def solve(
        self,
        b: Array,
        x: Array = None,
        op: Op = "none",
        *,
        active: Array = None,
        space: str | None = None,
        report: bool = False,
    ) -> Array:
        """Returns x, from the factors that `factor` kept. A given `x` is filled, and may be `b`."""
        b = self._checked("b", b, 3)
        with self._turn():
            x = self._result(x, b, self._factored_batch, active)
            setting = self._setting(space, active, b, x)
            outcome = self._engine.solve(setting, exported(b), exported(x), op)
        return self._finished(outcome, report, x)

    def factor_solve(
        self,
        values: Array,
        b: Array,
        x: Array = None,
        *,
        active: Array = None,
        space: str | None = None,
        report: bool = False,
    ) -> Array:
        """The fastest way to one x for each matrix. It neither keeps nor changes factors.

        For one matrix and a batch of b, call `factor` and `solve` instead.
        """
        values = self._checked_values(values)
        b = self._checked("b", b, 3)
        x = self._result(x, b, tuple(values.shape[:-1]), active)
        setting = self._setting(space, active, values, b, x)
        with self._turn():
            outcome = self._engine.factor_solve(setting, exported(values), exported(b), exported(x))
        return self._finished(outcome, report, x)

    def gradient(
        self,
        x: Array,
        x_bar: Array,
        op: Literal["transpose", "adjoint"] = "transpose",
        *,
        active: Array = None,
        space: str | None = None,
        report: bool = False,
    ) -> Array:
        """Returns `(values_bar, b_bar)` for each system, given x and a loss's gradient `x_bar`.

        "transpose" is JAX's convention for complex numbers, and "adjoint" is PyTorch's.
        """
        x = self._checked("x", x, 3)
        x_bar = self._checked("x_bar", x_bar, 3)
        fill = None if active is None else np.nan
        batch = tuple(x.shape[:1]) if len(x.shape) > 1 else ()
        results = [_arrays.new_like(x, s, fill) for s in ((*batch, self.entries), tuple(x.shape))]
        setting = self._setting(space, active, x, x_bar)
        given = exported(x), exported(x_bar), exported(results[0]), exported(results[1])
        with self._turn():
            outcome = self._engine.gradient(setting, *given, op)
        return self._finished(outcome, report, *results)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Solver cannot be copied or pickled. Make another from the pattern.")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock, python_spelling():
            if self._is_busy:
                raise _core.Error("a solver cannot be called from within one of its own calls.")
            try:
                self._is_busy = True
                yield
            finally:
                self._is_busy = False

    def _checked(self, name: str, array: Array, most_dimensions: int) -> Array:
        return _arrays.checked(name, array, (self.dtype.name,), range(1, most_dimensions + 1))

    def _checked_values(self, values: Array) -> Array:
        if self._is_reordered():
            raise _core.Error(
                "the matrix's entries have been reordered since this Solver was made, as SciPy "
                "does in place. Call its sum_duplicates(), and then make the Solver."
            )
        return self._checked("values", values, 2)

    def _result(self, x: Array, b: Array, batch: tuple[int, ...], active: Array) -> Array:
        if x is None:
            fill = np.nan if active is not None or self._starts_from_x else None
            return _arrays.new_like(b, _batched(tuple(b.shape), batch), fill)
        if isinstance(x, list | tuple):
            raise TypeError("x must be an array that can be filled, but is a list.")
        _arrays.require_writable("x", x)
        return self._checked("x", x, 3)

    @staticmethod
    def _setting(space: str | None, active: Array, *arrays: Array) -> tuple[str, object]:
        if space is None:
            space = "cuda" if any(map(_arrays.is_on_gpu, arrays)) else "host"
            if space == "cuda" and _core.backend != "cuda":
                space = "host"  # where the array's own error names the cure
        if not isinstance(space, str):
            raise TypeError(f"space must be a name, but is {space!r}.")
        if active is not None:
            active = exported(_arrays.checked("active", active, _FLAGS, range(1, 2)))
        return space, active

    @staticmethod
    def _finished(outcome: _core.Outcome, report: bool, *results: Array) -> Array:
        if report:
            return *results, Report(outcome)
        require_solved(Report(outcome))
        return results if len(results) > 1 else results[0]
