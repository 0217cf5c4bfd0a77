"""What became of each system of a call."""

import enum
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

from wherry import _core


class Status(enum.IntEnum):
    """As in the C++ `sparse::Status`."""

    solved = 0
    singular = 1
    ill_conditioned = 2
    non_finite = 3
    inaccurate = 4
    inactive = 5
    not_converged = 6

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Fault:
    """A row or column of the matrix that depends on the others, or nearly so."""

    is_row: bool
    index: int


class Report:
    """The statuses of a call, with the members of the C++ `sparse::Report`."""

    def __init__(self, outcome: _core.Outcome) -> None:
        self._outcome = outcome
        self.ok: bool = outcome.failed == 0
        """Whether every active system is solved."""
        self.refined: int = outcome.refined
        self.repivoted: int = outcome.repivoted
        self.factored_by_klu: int = outcome.factored_by_klu

    @cached_property
    def statuses(self) -> npt.NDArray[np.uint8]:
        """Each system's, to compare with a `Status`."""
        return np.frombuffer(self._outcome.statuses(), np.uint8)

    @cached_property
    def backward_errors(self) -> npt.NDArray[np.float32]:
        """Each system's largest, over its rows and right-hand sides."""
        return np.frombuffer(self._outcome.backward_errors(), np.float32)

    @cached_property
    def forward_errors(self) -> npt.NDArray[np.float32]:
        """Estimates of each x's relative error. The solver needs `estimate_error=True`."""
        errors = self._outcome.forward_errors()
        if errors is None:
            raise _core.Error("a report has no forward errors unless estimate_error=True is set.")
        return np.frombuffer(errors, np.float32)

    def __bool__(self) -> bool:
        return self.ok

    def __len__(self) -> int:
        return len(self.statuses)

    def count(self, status: Status) -> int:
        return int(np.count_nonzero(self.statuses == Status(status)))

    def status(self, k: int) -> Status:
        return Status(int(self.statuses[self._checked(k)]))

    def backward_error(self, k: int) -> float:
        return float(self.backward_errors[self._checked(k)])

    def forward_error(self, k: int) -> float:
        return float(self.forward_errors[self._checked(k)])

    def fault(self, k: int) -> Fault | None:
        """For a system that is singular or ill-conditioned."""
        fault = self._outcome.fault(self._checked(k))
        return None if fault is None else Fault(*fault)

    def method(self, k: int | None = None) -> str:
        """That gave system k its status, or for the whole call the last to be needed."""
        return self._outcome.method if k is None else self._outcome.effort(self._checked(k))[0]

    def preconditioner(self, k: int) -> str:
        return self._outcome.effort(self._checked(k))[1]

    def iterations(self, k: int) -> int:
        return self._outcome.effort(self._checked(k))[2]

    def __repr__(self) -> str:
        counts = ", ".join(f"{n} {status.name}" for status in Status if (n := self.count(status)))
        return f"<Report: {counts or 'no systems'}>"

    def _checked(self, k: int) -> int:
        if -len(self) <= k < len(self):
            return k % len(self)
        raise IndexError(f"a report on {len(self)} systems has no system {k}.")


class SolveError(_core.Error):
    """A system was not solved. `index` and `status` are those of the first such."""

    index: int
    status: Status
    report: Report

    def __reduce__(self) -> tuple[object, ...]:
        # A report cannot be pickled, as a pool of processes does with its exceptions.
        return SolveError, self.args, {"index": self.index, "status": self.status}


def require_solved(report: Report) -> None:
    if report.ok:
        return
    (failed,) = np.nonzero(~np.isin(report.statuses, (Status.solved, Status.inactive)))
    index = int(failed[0])
    text = f"system {index} is {report.status(index).name}"
    if fault := report.fault(index):
        text += f": {'row' if fault.is_row else 'column'} {fault.index} depends on the others"
    if len(failed) > 1:
        text += f", and {len(failed) - 1} more of {len(report)} failed"
    error = SolveError(text + ". Pass report=True to get each status instead.")
    error.index, error.status, error.report = index, report.status(index), report
    raise error
