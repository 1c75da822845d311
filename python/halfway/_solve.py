"""The searches."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from _halfway import native

from ._arrays import Cells, Grid, Positions, pack
from ._puzzle import RULES, Jumps, Kinds, Objective, Puzzle, inner_of
from ._result import Result, Stop

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: Seconds, unless `time_limit` says otherwise.
DEFAULT_TIME_LIMIT = 60


@dataclass(frozen=True)
class Progress:
    """How a search stands. The names are those of `Result`; a figure that is not known is `None`."""

    lower_bound: int | None
    length: int | None
    sum_lower_bound: int | None
    sum_of_costs: int | None
    states: int


class Stopped(RuntimeError):
    """A limit, or the progress callback, ended a search that has no answer short of its end."""


class Limits(TypedDict, total=False):
    time_limit: float | None
    max_moves: int | None
    memory_limit: int | str | None
    threads: int | None
    progress: Callable[[Progress], object] | None


class Options(Limits, total=False):
    seed: int | None
    gap: float | None
    algorithm: Literal["auto", "bfs", "bidirectional"] | None
    start_from: Result | Positions | None
    proof: bool


class MapfKeywords(Options, total=False):
    objective: Objective
    following: bool
    rotation: bool
    kinds: Kinds | None
    interchangeable: bool


class JumpKeywords(Options, total=False):
    kinds: Kinds | None
    directions: Literal[4, 6, 8]
    chains: bool
    jumps: Jumps
    ways: Mapping[str, Iterable[str]] | None


class Keywords(MapfKeywords, JumpKeywords, total=False):
    pass


def mapf(grid: Grid, starts: Cells, goals: Cells, **keywords: "Unpack[MapfKeywords]") -> Result:
    """Plans for agents that all move at once. It takes the arguments of `Puzzle.mapf` and of `solve`.

    `grid` is a list of rows of `#` and `.`, or an array indexed `[y, x]` in which non-zero is blocked.
    `starts` and `goals` have a cell `(x, y)` for each agent.
    """
    rules, options = _split(keywords)
    return solve(Puzzle.mapf(grid, starts, goals, **rules), **options)


def jump(grid: Grid, starts: Cells, goals: Cells, **keywords: "Unpack[JumpKeywords]") -> Result:
    """Plans for pieces that step and jump. It takes the arguments of `Puzzle.jump` and of `solve`."""
    rules, options = _split(keywords)
    return solve(Puzzle.jump(grid, starts, goals, **rules), **options)


def solve(puzzle: Puzzle, **keywords: "Unpack[Keywords]") -> Result:
    """Searches until the best plan is proved or a limit is met, and gives the best plan and bounds.

    Rules such as `objective` replace the puzzle's own. The other keywords are:

    - `time_limit`: in seconds. The default is 60, and `None` is no limit.
    - `memory_limit`: in bytes, or like `"4G"`. The default is most of what is free.
    - `max_moves`: return no longer plan.
    - `gap`: stop once the plan is proved to cost at most so many percent more than the best.
    - `threads`, `seed` and `algorithm`: as for the command.
    - `start_from`: a legal plan, or a result that has one. The new result is never worse.
    - `proof`: whether to keep the proofs of the bounds, for `verify`.
    - `progress`: called with a `Progress` 20 times a second, and at the end. A true value stops the search.
    """
    rules, options = _split(keywords)
    inner = inner_of(puzzle)
    if rules:
        inner = inner_of(puzzle.replace(**rules))
    start, proof, progress = (options.pop(name, None) for name in ("start_from", "proof", "progress"))
    if isinstance(start, Result):
        if start.plan is None:
            raise ValueError(f"start_from: this result has no plan; its status is {start.status}")
        start = start.plan
    plan = None if start is None else (pack("start_from", start), None)
    it = Result(*inner.solve(settings_of(options), _callback(progress), plan, bool(proof)))
    if progress is not None and it.stopped != "progress":
        progress(Progress(it.lower_bound, it.length, it.sum_lower_bound, it.sum_of_costs, it.stats["states"]))
    return it


def count(puzzle: Puzzle, **limits: "Unpack[Limits]") -> tuple[int | None, int]:
    """The fewest steps and jumps, and the number of plans of that length; `(None, 0)` if there is none."""
    found, stopped = inner_of(puzzle).count(*_limited(limits))
    _finished(stopped)
    # Unlike `int`, `Decimal` reads any number of digits.
    return (None, 0) if found is None else (found[0], int(Decimal(found[1])))


def explore(puzzle: Puzzle, **limits: "Unpack[Limits]") -> list[int]:
    """The number of positions at each distance from the start of a step-and-jump puzzle, up to `max_moves`."""
    layers, stopped = inner_of(puzzle).explore(*_limited(limits))
    _finished(stopped)
    return layers


def farthest(puzzle: Puzzle, **limits: "Unpack[Limits]") -> tuple[Puzzle, int]:
    """A step-and-jump puzzle with a goal as far as any from its start, up to `max_moves`; and how far."""
    found, stopped = inner_of(puzzle).farthest(*_limited(limits))
    _finished(stopped)
    assert found is not None
    return Puzzle(found[0]), found[1]


def settings_of(flags: Mapping[str, object]) -> native.Settings:
    flags = {"time_limit": DEFAULT_TIME_LIMIT, **flags}
    for name in flags.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{name}'")
    return native.Settings({name: str(value) for name, value in flags.items() if value is not None})


def _split(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords of the puzzle, and those of the search."""
    options = dict(keywords)
    return {name: options.pop(name) for name in RULES.intersection(keywords)}, options


def _limited(limits: Mapping[str, Any]) -> tuple[native.Settings, Callable[..., object] | None]:
    flags = dict(limits)
    progress = _callback(flags.pop("progress", None))
    return settings_of(flags), progress


def _callback(progress: Callable[[Progress], object] | None) -> Callable[..., object] | None:
    if progress is not None and not callable(progress):
        raise ValueError(f"progress: expected a function, not {type(progress).__name__}")
    return None if progress is None else lambda *figures: progress(Progress(*figures))


def _finished(stopped: Stop | None) -> None:
    if stopped is not None:
        raise Stopped(f"the search was stopped by its {stopped}")
