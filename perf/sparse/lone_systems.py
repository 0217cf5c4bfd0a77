#!/usr/bin/env python3
"""Times `wherry solve` on one core beside SciPy's splu, from a matrix in memory to x.

usage: lone_systems.py WHERRY NAME.mtx...    (b is NAME_b.mtx, and the exact x is all ones)
"""

from __future__ import annotations

import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

io = importlib.import_module("scipy.io")
linalg = importlib.import_module("scipy.sparse.linalg")
ROUNDS = 7


def require_ones(x: Any, solver: str) -> None:  # noqa: ANN401
    if not abs(x - 1).max() < 1e-6:
        sys.exit(f"{solver} gave a wrong answer")


def time_wherry(program: str, files: list[str], method: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        words = ["--space", "serial", "--method", method, "--json", "-o", f"{folder}/x"]
        done = subprocess.run([program, "solve", *files, *words], capture_output=True, check=True)
        require_ones(io.mmread(Path(folder, "x").open("rb")), method)
    seconds = json.loads(done.stdout)["seconds"]
    return float(seconds["setup"] + seconds["solve"])


def time_splu(files: list[str]) -> float:
    a, b = (io.mmread(file) for file in files)
    start = time.perf_counter()
    x = linalg.splu(a.tocsc()).solve(b)
    seconds = time.perf_counter() - start
    require_ones(x, "splu")
    return seconds


def main(program: str, *matrices: str) -> None:
    print(f"{'ms':16}{'automatic':>10}{'klu':>10}{'splu':>10}")
    for matrix in matrices:
        files = [matrix, matrix.removesuffix(".mtx") + "_b.mtx"]
        rounds = [
            [*(time_wherry(program, files, way) for way in ("automatic", "klu")), time_splu(files)]
            for _ in range(ROUNDS)
        ]
        medians = (1000 * statistics.median(times) for times in zip(*rounds))
        print(f"{Path(matrix).stem:16}" + "".join(f"{ms:10.1f}" for ms in medians))


if __name__ == "__main__":
    main(*sys.argv[1:])
