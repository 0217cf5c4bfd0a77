"""Arrays of any library, through DLPack."""

import sys
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np

from wherry import _core

Array: TypeAlias = Any
"""Of NumPy, CuPy, PyTorch or JAX, or any other with `__dlpack__`, `shape` and `dtype`."""

# DLPack's devices, and its number for the stream on which the solver runs.
_ON_GPU = {2, 13}
_ON_HOST = {1, 3}
_LEGACY_STREAM = 1


def dtype_name(dtype: object) -> str:
    """The same for the types of all libraries."""
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype).name)  # type: ignore[call-overload]


def _library_of(array: Array) -> str:
    for name, kind in (("torch", "Tensor"), ("cupy", "ndarray"), ("jax", "Array")):
        if isinstance(array, getattr(sys.modules.get(name), kind, ())):
            return name
    return "numpy"


def _refuse_foreign(name: str, array: Array) -> None:
    if _library_of(array) == "jax" and isinstance(array, sys.modules["jax"].core.Tracer):
        raise TypeError(f"{name} is traced by JAX. Under jit, grad or vmap, use wherry.klujax.")
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError(f"{name} is a masked array, whose mask would be ignored. Fill it first.")
    if not hasattr(array, "__dlpack__"):
        cure = " Pass its `data`, in the pattern's order." if hasattr(array, "nnz") else ""
        raise TypeError(f"{name} must be an array, but is a {type(array).__name__}.{cure}")


def _is_plain(array: Array) -> bool:
    """DLPack counts strides in elements."""
    steps = (step for step, extent in zip(array.strides, array.shape, strict=True) if extent > 1)
    is_aligned = array.flags.aligned and not any(step % array.itemsize for step in steps)
    return bool(is_aligned and array.dtype.isnative)


def checked(name: str, array: Array, dtypes: Collection[str], ranks: range) -> Array:
    """The array, or a NumPy array of the first type for a list."""
    if isinstance(array, list | tuple | range):
        array = np.asarray(array)
        if array.size == 0 or np.can_cast(array.dtype, next(iter(dtypes)), "same_kind"):
            array = array.astype(next(iter(dtypes)))
    _refuse_foreign(name, array)
    if dtype_name(array.dtype) not in dtypes:
        raise TypeError(
            f"{name} must hold {' or '.join(dtypes)}, but holds {dtype_name(array.dtype)}."
        )
    if isinstance(array, np.ndarray) and not _is_plain(array):
        raise TypeError(f"{name} is byte-swapped or not aligned. Convert it with astype.")
    if len(array.shape) not in ranks:
        wanted = f"1 to {ranks[-1]} dimensions" if len(ranks) > 1 else "1 dimension"
        raise _core.ShapeError(f"{name} must have {wanted}, but has shape {tuple(array.shape)}.")
    return array


def is_on_gpu(array: Array) -> bool:
    device = int(array.__dlpack_device__()[0])
    if device in _ON_GPU or device in _ON_HOST:
        return device in _ON_GPU
    raise TypeError(f"an array is on DLPack's device {device}, but Wherry knows CPUs and CUDA.")


def exported(array: Array) -> object:
    """A capsule, whose data is ready on the solver's stream."""
    if _library_of(array) == "torch":
        # A lazy conjugate or negation is not in the memory.
        array = array.resolve_conj().resolve_neg()
    stream = _LEGACY_STREAM if is_on_gpu(array) else None
    try:
        return array.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # as the standard says, for a producer from before version 1
        return array.__dlpack__(stream=stream)


def require_writable(name: str, array: Array) -> None:
    library = _library_of(array)
    if (
        library == "jax"
        or (library == "torch" and (array.is_conj() or array.is_neg()))
        or (isinstance(array, np.ndarray) and not array.flags.writeable)
    ):
        raise TypeError(f"{name} cannot be written. Leave it out, and a new array is returned.")


def new_like(model: Array, shape: tuple[int, ...], fill: float | None) -> Array:
    """Of the model's library, type and device. Other libraries get NumPy's."""
    library = _library_of(model)
    if library == "torch":
        return model.new_empty(shape) if fill is None else model.new_full(shape, fill)
    if library == "jax":
        # Nothing else knows this array yet, so the solver may fill it.
        jax = sys.modules["jax"]
        with jax.ensure_compile_time_eval():
            return jax.numpy.full(shape, fill or 0, model.dtype, device=model.device)
    module = sys.modules["cupy"] if library == "cupy" else np
    dtype = dtype_name(model.dtype)
    return module.empty(shape, dtype) if fill is None else module.full(shape, fill, dtype)
