"""The options of a solver, as in the C++ `sparse::Options`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypedDict

from wherry import _core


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


@contextmanager
def python_spelling() -> Iterator[None]:
    """Makes an error name the options as keywords, as in `method="klu"` for `Method::klu`."""
    try:
        yield
    except _core.Error as error:
        text = str(error).replace("Options::", "")
        choice = r"\b(Method|Preconditioner|Op)::(\w+)"
        error.args = (re.sub(choice, lambda name: f'{name[1].lower()}="{name[2]}"', text),)
        raise
