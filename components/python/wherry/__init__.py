"""Batches of sparse systems on CPUs and GPUs, with every answer checked."""

import atexit

from wherry import _core
from wherry._core import Error, OutOfMemory, ShapeError
from wherry._options import Progress
from wherry._report import Fault, Report, SolveError, Status
from wherry._solver import Solver

__all__ = [
    "Error",
    "Fault",
    "OutOfMemory",
    "Progress",
    "Report",
    "ShapeError",
    "SolveError",
    "Solver",
    "Status",
    "backend",
]
__version__: str = _core.version

backend: str = _core.backend
"""What this package was built for: "serial", "openmp" or "cuda"."""

atexit.register(_core.end)
