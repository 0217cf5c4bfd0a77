#!/usr/bin/env python3
"""Solves one system by CuPy's Krylov methods, a run at a time, for cupy_peer.cpp.

All is binary. It sends one byte once CuPy has loaded, then reads the sizes, a matrix in compressed
rows and b. It answers each method and tolerance with the seconds from host arrays to a host x, and
then x.
"""

import importlib
import inspect
import sys
import time
from typing import Any

try:
    numpy = importlib.import_module("numpy")
    cupy = importlib.import_module("cupy")
    sparse = importlib.import_module("cupyx.scipy.sparse")
    linalg = importlib.import_module("cupyx.scipy.sparse.linalg")
except ImportError as missing:
    sys.exit(f"CuPy is no peer here: {missing}")

METHODS = ("gmres", "bicgstab", "cgs")
# CuPy 14 renamed it.
TOLERANCE = "rtol" if "rtol" in inspect.signature(linalg.gmres).parameters else "tol"
# CuPy's own limit would run for minutes on a tolerance that is out of reach.
MAX_ITERATIONS = 3_000


def receive(dtype: str, count: int) -> Any:  # noqa: ANN401
    return numpy.frombuffer(sys.stdin.buffer.read(count * numpy.dtype(dtype).itemsize), dtype)


def send(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


class System:
    """Host arrays in compressed rows, which is the form that CuPy multiplies fastest."""

    def __init__(self) -> None:
        n, entries = receive("int64", 2).tolist()
        starts = receive("int32", n + 1)
        columns = receive("int32", entries)
        self.compressed = (receive("float64", entries), columns, starts)
        self.b = receive("float64", n)

    def answer(self, method: str, tolerance: float) -> bytes:
        cupy.get_default_memory_pool().free_all_blocks()  # Wherry's pools start empty too
        cupy.cuda.Device().synchronize()

        start = time.perf_counter()
        arrays = tuple(cupy.asarray(array) for array in self.compressed)
        matrix = sparse.csr_matrix(arrays, shape=(self.b.size, self.b.size))
        b = cupy.asarray(self.b)
        x, _ = getattr(linalg, method)(matrix, b, maxiter=MAX_ITERATIONS, **{TOLERANCE: tolerance})
        on_host = cupy.asnumpy(x)
        seconds = time.perf_counter() - start
        return bytes(numpy.append(seconds, on_host).tobytes())


def main() -> None:
    send(b"!")
    system = System()
    while (request := receive("float64", 2)).size > 0:
        send(system.answer(METHODS[int(request[0])], float(request[1])))


if __name__ == "__main__":
    main()
