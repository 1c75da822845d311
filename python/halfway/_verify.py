"""Checks of plans and proofs, by code that the solvers do not share."""

from collections.abc import Sequence

from ._arrays import Positions, pack
from ._puzzle import Puzzle, inner_of
from ._result import Result, Stop, record_of
from ._solve import DEFAULT_TIME_LIMIT, settings_of


class Fault(ValueError):
    """A plan breaks the rules, or disagrees with its record: first at this `step`, and for these `pieces`."""

    def __init__(self, message: str, step: int | None = None, pieces: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.step = step
        self.pieces = list(pieces)


class Unproved(ValueError):
    """A result's bounds are not shown by its proof. `stopped` names the limit that ended the check, if any."""

    def __init__(self, message: str, stopped: Stop | None = None) -> None:
        super().__init__(message)
        self.stopped = stopped


def verify(
    result: Result,
    *,
    proofs: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: int | str | None = None,
) -> None:
    """Raises `Fault` unless the result's plan, if it has one, is legal and agrees with its figures.

    Only with `proofs` does it check that no better plan exists, and raise `Unproved` if that is not shown
    within the limits. That needs a result that was solved with `proof=True`.
    """
    record, settings = (
        record_of(result),
        settings_of({"time_limit": time_limit, "memory_limit": memory_limit}),
    )
    if fault := record.check():
        raise Fault(*fault)
    if proofs and (doubt := record.check_proofs(settings)):
        raise Unproved(*doubt)


def verify_plan(puzzle: Puzzle, plan: Positions, *, hops: Positions | None = None) -> None:
    """Raises `Fault` unless a plan from any solver is legal, and joins the puzzle's starts to its goals.

    `plan` is indexed `[step, piece]`, each entry `(x, y)`. Chains of jumps need their `hops`, as in `Result`.
    """
    if fault := inner_of(puzzle).check((pack("plan", plan), None if hops is None else pack("hops", hops))):
        raise Fault(*fault)
