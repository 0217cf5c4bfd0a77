"""The options of a solver, as in the C++ `sparse::Options`."""

from collections.abc import Callable
from typing import NamedTuple, TypedDict


class Progress(NamedTuple):
    """Where an iteration stands."""

    system: int
    right_hand_side: int
    method: str
    preconditioner: str
    iterations: int
    backward_error: float


class Options(TypedDict, total=False):
    """What `Solver` takes by keyword. Those that are left out keep the library's defaults."""

    method: str
    tolerance: float | None
    estimate_error: bool
    factor_memory: int | None
    preconditioner: str
    max_iterations: int
    restart: int
    start_from_x: bool
    accept_any_solution: bool
    progress: Callable[[Progress], bool | None] | None
