"""Tells a callback how a search stands."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Thread
from typing import TypeAlias, TypeVar

import numpy as np

from _halfway import native

_T = TypeVar("_T")
_TICK_SECONDS = 0.05


@dataclass(frozen=True)
class Progress:
    """How a search stands. The names are those of `Result`; a figure that is not known is `None`."""

    lower_bound: int | None
    length: int | None
    sum_lower_bound: int | None
    sum_of_costs: int | None
    states: int


Callback: TypeAlias = Callable[[Progress], object]


def watched(search: Callable[[native.Job], _T], progress: Callback | None) -> _T:
    """Runs `search`, and calls any `progress` on this thread until it returns `True`.

    The loop is not native code: at exit, Python ends a daemon thread by unwinding it, which aborts under a Rust frame.
    """
    job = native.Job()
    if progress is None:
        return search(job)
    if not callable(progress):
        raise ValueError(f"progress: expected a function, not {type(progress).__name__}")
    outcome: Future[_T] = Future()

    def work() -> None:
        try:
            outcome.set_result(search(job))
        except BaseException as error:  # noqa: BLE001, since the caller raises it again.
            outcome.set_exception(error)

    try:
        Thread(target=work, daemon=True).start()
        while not wait([outcome], _TICK_SECONDS).done:
            # Not any true value, since `write` and its like return one.
            answer = progress(Progress(*job.progress()))
            if answer is True or answer is np.True_:
                break
    finally:
        job.stop()
    return outcome.result()
