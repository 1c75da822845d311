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
        is_masked = has_mask(grid) or (isinstance(grid, list | tuple) and any(map(has_mask, grid)))
        array = _masked_as_walls(grid) if is_masked else np.asarray(grid)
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


def has_mask(value: object) -> bool:
    """Whether it is an array with masked entries. A plain one does not cost the import of `numpy.ma`."""
    return isinstance(value, np.ndarray) and type(value) is not np.ndarray and bool(np.ma.is_masked(value))


def _masked_as_walls(grid: Any) -> NDArray[Any]:
    array: np.ma.MaskedArray[Any, Any] = np.ma.asarray(grid)
    return array.filled("#" if array.dtype.kind == "U" else 1)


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
    if has_mask(value):
        raise ValueError("an entry is masked; only a grid may have a mask")
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        raise ValueError("a set has no order: give a list")
    if isinstance(value, Iterable):
        return list(np.asarray(value) if hasattr(value, "__array__") else value)
    raise ValueError(f"a puzzle cannot hold a value of type {type(value).__name__}")


def arrays_of(name: str, rows: Positions) -> list[NDArray[Any]]:
    """Lists of cells. They may differ in length, which is for the checker to judge."""
    try:
        lists = [row if hasattr(row, "__len__") else list(row) for row in rows]
        arrays = [np.asarray(row) for row in lists]
    except (TypeError, ValueError):
        raise ValueError(f"{name}: expected lists of cells (x, y)") from None
    for index, (given, row) in enumerate(zip(lists, arrays, strict=True)):
        if has_mask(given) or (isinstance(given, list | tuple) and any(map(has_mask, given))):
            raise ValueError(f"{name}[{index}]: a cell is masked; fill it in, or leave it out")
        if row.size and (row.dtype.kind not in "iu" or row.shape[1:] != (2,)):
            found = f"shape {row.shape} of {row.dtype}"
            raise ValueError(f"{name}[{index}]: expected cells (x, y) of whole numbers; found {found}")
    return [row if row.size else np.empty((0, 2), np.int32) for row in arrays]


def pack(rows: Sequence[NDArray[Any]]) -> Packed:
    # Clipping keeps a cell that is off the board from wrapping onto it.
    cells = (row.astype(np.float64).clip(-1, 1 << 16).astype(np.int32).tobytes() for row in rows)
    return b"".join(cells), [len(row) for row in rows]


def unpack(packed: Packed) -> list[CellArray]:
    data, lengths = packed
    cells = np.frombuffer(data, np.int32).reshape(-1, 2)
    return [cells[start:end] for start, end in pairwise(np.cumsum([0, *lengths]))]


def unpack_plan(packed: Packed) -> CellArray:
    data, lengths = packed
    if len(set(lengths)) > 1:
        raise ValueError("this plan's steps differ in their number of pieces")
    return np.frombuffer(data, np.int32).reshape(len(lengths), max(lengths, default=0), 2)
