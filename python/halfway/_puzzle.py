"""A board, its pieces and the rules."""

import json
import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from _halfway import native

from ._arrays import CellArray, Cells, Grid, ReadOnly, blocked_in, frozen, listed, rows_of
from ._names import Directions, Jumps, Objective

Kinds: TypeAlias = Iterable[str | int]

#: The keywords that belong to a puzzle, and not to its search.
RULES = frozenset(
    [
        "objective",
        "following",
        "rotation",
        "kinds",
        "interchangeable",
        "directions",
        "chains",
        "jumps",
        "ways",
    ]
)

_ONE_KIND = {"mapf": "a", "jump": "o"}
_encode = json.JSONEncoder(default=listed, ensure_ascii=False, allow_nan=False).encode


class Puzzle(ReadOnly):
    """A question for `solve`. It never changes, and it pickles.

    Make one with `Puzzle.mapf`, `Puzzle.jump` or a reader such as `read_movingai`. Its rules are attributes,
    named like the arguments of the first two. It lacks those of the other family.
    """

    def __init__(self, inner: native.Puzzle) -> None:
        if not isinstance(inner, native.Puzzle):
            raise TypeError("make a puzzle with Puzzle.mapf, Puzzle.jump or a reader")
        self._inner = inner

    @staticmethod
    def mapf(
        grid: Grid,
        starts: Cells,
        goals: Cells,
        *,
        objective: Objective = "makespan",
        following: bool = True,
        rotation: bool = True,
        kinds: Kinds | None = None,
        interchangeable: bool = False,
    ) -> "Puzzle":
        """Agents that all move at once.

        `grid` is a list of rows of `#`, `.` and the lanes `<>^v`, or an array indexed `[y, x]` in which
        non-zero or masked is blocked. `starts` and `goals` have a cell `(x, y)` for each agent.

        Without `following`, no agent enters a cell that another stood on at the step's start. Without
        `rotation`, no ring of agents moves round in one step. Any agent of kind `kinds[i]` may end on
        `goals[i]`, and `interchangeable` gives them all one kind.
        """
        keys = {"rules": "mapf", "board": rows_of(grid), "starts": starts, "goals": goals, "kinds": kinds}
        rules = {"objective": objective, "following": following, "rotation": rotation}
        return _build(keys | rules | {"interchangeable": interchangeable})

    @staticmethod
    def jump(
        grid: Grid,
        starts: Cells,
        goals: Cells,
        *,
        kinds: Kinds | None = None,
        directions: Directions = 4,
        chains: bool = False,
        jumps: Jumps = "any",
        ways: Mapping[str, Iterable[str]] | None = None,
    ) -> "Puzzle":
        """Pieces that step, or jump over a neighbour, one at a time.

        `grid`, `starts` and `goals` are as for `Puzzle.mapf`. `kinds` has a letter or a digit for each piece;
        by default all are alike. With `chains`, a run of jumps is one move. `jumps` says what may be jumped
        over, and `ways` in which directions a kind goes, as in `{"t": ["right"]}`.
        """
        keys = {"rules": "jump", "board": rows_of(grid), "starts": starts, "goals": goals, "kinds": kinds}
        rules = {"directions": directions, "chains": chains, "jumps": jumps, "ways": ways}
        return _build(keys | rules)

    def replace(self, **changes: Any) -> "Puzzle":
        """A copy with other values for some arguments of `Puzzle.mapf` or `Puzzle.jump`."""
        for name in changes.keys() - RULES - {"grid", "starts", "goals"}:
            raise TypeError(f"unexpected keyword argument '{name}'")
        # With other cells it is no longer the puzzle of its file.
        origin = self._inner.origin if changes.keys() <= RULES else None
        if "grid" in changes:
            changes["board"] = rows_of(changes.pop("grid"))
        kept, kinds = self._keys, set(self.kinds or ())
        # Kinds that say only that all are alike give way to `interchangeable`, and fit any number of pieces.
        is_default = kinds == {_ONE_KIND[self.rules]} or (len(kinds) == 1 and "interchangeable" in changes)
        if "kinds" not in changes and (is_default or np.all(changes.get("interchangeable", False))):
            kept = kept | {"kinds": None, "interchangeable": True}
        return _build(kept | changes, origin)

    @property
    def rules(self) -> Literal["mapf", "jump"]:
        return "mapf" if self._keys["rules"] == "mapf" else "jump"

    @property
    def board(self) -> list[str]:
        """The rows, with any lanes."""
        return list(self._keys["board"])

    @cached_property
    def grid(self) -> NDArray[np.bool_]:
        """Indexed `[y, x]`, and true where a cell is blocked. Lanes are only in `board`."""
        return blocked_in(self.board)

    @cached_property
    def starts(self) -> CellArray:
        """A row `(x, y)` for each piece."""
        return frozen(np.array(self._keys["starts"], np.int32).reshape(-1, 2))

    @cached_property
    def goals(self) -> CellArray:
        """A row `(x, y)` for each piece."""
        return frozen(np.array(self._keys["goals"], np.int32).reshape(-1, 2))

    @property
    def kinds(self) -> list[str] | None:
        """Each piece's kind; `None` if each agent has its own goal."""
        return list(self._keys["kinds"]) if "kinds" in self._keys else None

    @property
    def interchangeable(self) -> bool:
        """Whether all the pieces are of one kind."""
        return len(set(self.kinds or ())) == 1

    @property
    def objective(self) -> Objective:
        objective: Objective = self._keys.get("objective", "makespan")
        return objective

    @property
    def following(self) -> bool:
        return bool(self._rule("mapf", "following", True))

    @property
    def rotation(self) -> bool:
        """As it was given. Without `following`, no ring rotates in any case."""
        return bool(self._rule("mapf", "rotation", True))

    @property
    def directions(self) -> Directions:
        directions: Directions = self._rule("jump", "directions", 4)
        return directions

    @property
    def chains(self) -> bool:
        return bool(self._rule("jump", "chains", False))

    @property
    def jumps(self) -> Jumps:
        jumps: Jumps = self._rule("jump", "jumps", "any")
        return jumps

    @property
    def ways(self) -> dict[str, list[str]]:
        """The directions of each kind that does not have them all."""
        return {kind: list(ways) for kind, ways in self._rule("jump", "ways", {}).items()}

    @property
    def names(self) -> list[str] | None:
        """The agents' names, if their file gave any."""
        return self._inner.origin[3] or None

    def to_json(self) -> str:
        """A request for `halfway solve`: one line, without its end."""
        return self._inner.to_json().rstrip("\n")

    @staticmethod
    def from_json(text: str | bytes) -> "Puzzle":
        """The puzzle of one request or record."""
        puzzles, doubts = native.read_puzzles(
            ("<request>", text.encode() if isinstance(text, str) else text), "json", None
        )
        if len(puzzles) != 1:
            raise ValueError(f"expected one puzzle, but found {len(puzzles)}")
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return Puzzle(puzzles[0])

    @cached_property
    def _keys(self) -> dict[str, Any]:
        return dict(json.loads(self._inner.to_json())["puzzle"])

    def _rule(self, family: str, name: str, default: object) -> Any:
        if self.rules != family:
            raise AttributeError(f"{name} is a rule of {family} puzzles, and this is a {self.rules} puzzle")
        return self._keys.get(name, default)

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __getstate__(self) -> tuple[str, Any]:
        return self.to_json(), self._inner.origin

    def __setstate__(self, state: tuple[str, Any]) -> None:
        self._inner = native.Puzzle(*state)

    def __repr__(self) -> str:
        height, width = self.grid.shape
        pieces = f"{'agents' if self.rules == 'mapf' else 'pieces'}={len(self.starts)}"
        rules = "".join(f" {key}={value!r}" for key, value in self._keys.items() if key in RULES - {"kinds"})
        return f"<Puzzle {self.rules} width={width} height={height} {pieces}{rules}>"


def inner_of(puzzle: Puzzle) -> native.Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, not {type(puzzle).__name__}")
    return puzzle._inner


def _build(keys: dict[str, Any], origin: Any = None) -> Puzzle:
    """The puzzle with these keys of a record, which the native module checks. `None` stands for no key."""
    keys = {key: value for key, value in keys.items() if value is not None}
    for key in keys.keys() & {"starts", "goals", "kinds"}:
        if isinstance(keys[key], Mapping):
            raise ValueError(f"{key}: expected one entry for each piece, in order, and not a mapping")
        if not isinstance(keys[key], list | tuple):
            try:
                keys[key] = listed(keys[key])
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
    if isinstance(keys.get("kinds"), list | tuple):
        keys["kinds"] = [str(kind) if isinstance(kind, int | np.integer) else kind for kind in keys["kinds"]]
    interchangeable = keys.pop("interchangeable", keys["rules"] == "jump" and "kinds" not in keys)
    if not isinstance(interchangeable, bool | np.bool_):
        raise ValueError(f"interchangeable={interchangeable!r}: expected True or False")
    if interchangeable and "kinds" in keys:
        raise ValueError("interchangeable gives all the agents one kind, so it does not go with kinds")
    if interchangeable and isinstance(keys.get("starts"), list | tuple):
        keys["kinds"] = [_ONE_KIND[keys["rules"]]] * len(keys["starts"])
    try:
        return Puzzle(native.Puzzle(_encode({"puzzle": keys}), origin))
    except (TypeError, RecursionError) as error:
        raise ValueError(f"this is not a puzzle: {error}") from None
    except ValueError as error:
        hint = "; the cells fit as (y, x), but a cell is (x, y)" if _fits_swapped(keys) else ""
        raise ValueError(f"{error}{hint}") from None


def _fits_swapped(keys: dict[str, Any]) -> bool:
    """Whether the puzzle would be valid if its cells were (row, column), the commonest slip."""
    try:
        swapped = {end: [(x, y) for y, x in keys[end]] for end in ("starts", "goals")}
        native.Puzzle(_encode({"puzzle": keys | swapped}), None)
    except (KeyError, TypeError, ValueError):
        return False
    return True
