"""Grids, cells and plans, between NumPy's arrays and the native module's text and bytes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _halfway import native

Grid: TypeAlias = Sequence[str] | ArrayLike
Cells: TypeAlias = Iterable[Sequence[int]] | NDArray[Any]
Positions: TypeAlias = Iterable[Cells] | NDArray[Any]
CellArray: TypeAlias = NDArray[np.int32]
Packed: TypeAlias = tuple[bytes, list[int]]


def rows_of(grid: Grid) -> list[str]:
    """The rows of a record's `board`."""
    if isinstance(grid, list | tuple) and all(isinstance(row, str) for row in grid):
        return list(grid)
    expected = "grid: expected a list of rows, or a two-dimensional array in which non-zero is blocked"
    try:
        array = np.asarray(grid)
    except ValueError:
        raise ValueError(f"{expected}; these rows differ in length") from None
    if array.dtype.kind == "U" and array.ndim in (1, 2):
        return ["".join(row) for row in array.tolist()]
    if array.dtype.kind not in "biuf" or array.ndim != 2:
        found = f"shape {array.shape} of {array.dtype}" if array.ndim else type(grid).__name__
        raise ValueError(f"{expected}; found {found}")
    if max(array.shape) > native.MAX_SIDE:
        raise ValueError(f"grid: its shape is {array.shape}, but the limit is {native.MAX_SIDE} a side")
    marks = np.where(array, np.uint8(ord("#")), np.uint8(ord(".")))
    return [row.tobytes().decode() for row in marks]


def blocked_in(rows: Sequence[str]) -> NDArray[np.bool_]:
    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return frozen(marks == ord("#"))


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The array, made read-only: a change to it would not reach the puzzle or result that it describes."""
    array.flags.writeable = False
    return array


class ReadOnly:
    """Refuses a new value for an attribute, which would not reach the native object that it describes."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a {type(self).__name__} never changes, so {name} cannot be set")
        super().__setattr__(name, value)


def listed(value: object) -> object:
    """What JSON holds for a value that it does not know, such as an array or a `zip`."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        raise ValueError("a set has no order: give a list")
    if isinstance(value, Iterable):
        return list(np.asarray(value) if hasattr(value, "__array__") else value)
    raise ValueError(f"a puzzle cannot hold a value of type {type(value).__name__}")


def pack(name: str, rows: Positions) -> Packed:
    """Lists of cells. They may differ in length, which is for the checker to judge."""
    try:
        arrays = [np.asarray(row if hasattr(row, "__len__") else list(row)) for row in rows]
    except (TypeError, ValueError):
        raise ValueError(f"{name}: expected a list of cells (x, y) for each step") from None
    for step, row in enumerate(arrays):
        if row.size and (row.dtype.kind not in "iu" or row.shape[1:] != (2,)):
            found = f"shape {row.shape} of {row.dtype}"
            raise ValueError(f"{name}[{step}]: expected cells (x, y) of whole numbers; found {found}")
    # Clipping keeps a cell that is off the board from wrapping onto it.
    cells = (row.astype(np.float64).clip(-1, 1 << 16).astype(np.int32).tobytes() for row in arrays)
    return b"".join(cells), [row.size // 2 for row in arrays]


def unpack(packed: Packed) -> list[CellArray]:
    data, lengths = packed
    cells = np.frombuffer(data, np.int32).reshape(-1, 2)
    return [cells[start:end] for start, end in pairwise(np.cumsum([0, *lengths]))]


def unpack_plan(packed: Packed) -> CellArray:
    data, lengths = packed
    if len(set(lengths)) > 1:
        raise ValueError("this plan's steps differ in their number of pieces")
    return np.frombuffer(data, np.int32).reshape(len(lengths), max(lengths, default=0), 2)
