#!/usr/bin/env python3
"""Prints the seconds that CuPy's spsolve takes for the grid of large.cpp, given its side.

The matrix is on the GPU and CuPy is warm before the clock starts. A wrong answer is an error.
"""

import importlib
import sys
import time


def seconds_for(side: int) -> float:
    cupy = importlib.import_module("cupy")
    sparse = importlib.import_module("cupyx.scipy.sparse")
    linalg = importlib.import_module("cupyx.scipy.sparse.linalg")
    line = sparse.diags([-1.1, 2.0, -0.9], [-1, 0, 1], shape=(side, side))
    same = sparse.identity(side)
    matrix = sparse.kron(same, line, format="csr") + sparse.kron(line, same, format="csr")
    matrix.sum_duplicates()
    b = cupy.ones(side * side)

    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    x = linalg.spsolve(matrix, b)
    cupy.cuda.Device().synchronize()
    seconds = time.perf_counter() - start

    error = (abs(b - matrix @ x) / (abs(matrix) @ b * abs(x).max() + b)).max()
    if not error <= 1e-9:
        sys.exit(f"CuPy's backward error is {error}")
    return seconds


if __name__ == "__main__":
    try:
        seconds_for(16)
    except ImportError as missing:
        sys.exit(f"CuPy is no peer here: {missing}")
    print(seconds_for(int(sys.argv[1])))
