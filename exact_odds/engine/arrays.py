"""Expressions on numpy arrays, and sums by the tuples of values that they take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exact_odds.bets.evaluation import Program, Step
from exact_odds.bets.expression import CardFact, Expression, HandFact, Lookup, Operation
from exact_odds.engine.totals import Values
from exact_odds.errors import LimitError
from exact_odds.game.coup import SHOE, Position

Array = NDArray[Any]

MAX_COMBINATIONS = 500_000
_MAX_VALUES = 5_000_000  # combinations times expressions
_DENSE = 1 << 22  # up to this, counting in an array of every code beats sorting
_MOST_AXES = 30  # numpy allows 64

_UFUNCS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "mod": np.mod,
    "eq": np.equal,
    "lt": np.less,
}


def _narrowest(*numbers: int) -> np.dtype[Any]:
    return np.min_scalar_type(-max(map(abs, numbers)) - 1)


def _on_arrays(node: Expression) -> Step:
    if isinstance(node, CardFact | Lookup):
        table = np.array(node.table, _narrowest(min(node.table), max(node.table)))
        if isinstance(node, Lookup):
            return table.__getitem__
        return lambda coups: table[coups[node.position]]
    if isinstance(node, HandFact):
        return lambda coups: coups[node.hand, node.fact]
    if not isinstance(node, Operation):
        value = np.array(node.low, _narrowest(node.low))
        return lambda _: value
    ufunc = _UFUNCS[node.name]
    if node.name in ("eq", "lt"):
        return lambda left, right: ufunc(left, right).view(np.int8)
    reaches = [max(-part.low, part.high) for part in node.operands]
    # A partial sum can be farther from 0 than the whole.
    widest = sum(reaches) if node.name == "add" else max(reaches)
    return partial(ufunc, dtype=_narrowest(node.low, node.high, widest), casting="unsafe")


def program(expressions: Iterable[Expression]) -> Program[Array]:
    """The expressions, ready to run on arrays of the narrowest integers that hold them."""
    return Program(expressions, _on_arrays)


def on_grid(compiled: Program[Array], cards: Mapping[int, Array]) -> list[Array]:
    """The values on every sequence of `cards`: places in DECK, for each turn in the shoe's order.

    There is an axis for each turn, and an array spans only the axes that it reads.
    """
    positions = (Position(SHOE, turn) for turn in cards)
    return compiled(dict(zip(positions, along_axes(list(cards.values())), strict=True)))


class Cells(NamedTuple):
    """The cells of a grid that count, and the values of some expressions in them."""

    chosen: Array
    outcomes: list[Values]
    codes: Array  # for each chosen cell, its place in `outcomes`


def cells_of(
    shape: Sequence[int], occurs: Array, columns: Sequence[Array], skip: Values | None
) -> Cells | None:
    """The cells where `occurs` holds and the values are not `skip`; None if there are none."""
    chosen = np.full(shape, skip is None)
    for column, skipped in zip(columns, skip or (), strict=False):
        chosen |= column != skipped
    chosen &= occurs != 0
    if not chosen.any():
        return None
    outcomes, codes = numbered([at(chosen, column) for column in columns])
    return Cells(chosen, list(map(tuple, outcomes.tolist())), codes)


def along_axes(vectors: Sequence[Array]) -> list[Array]:
    """Each vector on an axis of its own, so that together they broadcast to a grid."""
    return [each.reshape(-1, *[1] * after) for after, each in enumerate(vectors[::-1])][::-1]


def _distinct(codes: Array, size: int) -> tuple[Array, Array]:
    """The codes that occur, all being below `size`, and each one's place among them."""
    if size > min(_DENSE, 100 * codes.size):
        found, places = np.unique(codes, return_inverse=True)
        return found, places.reshape(codes.shape)
    occurs = np.zeros(size, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[codes]


def numbered(columns: Sequence[Array]) -> tuple[Array, Array]:
    """The distinct tuples that these columns hold, a row each; and each cell's row among them."""
    rows, codes = np.zeros((1, 0), np.int64), np.zeros((), np.int64)
    pending: list[Array] = []  # the values of the columns that are in `codes` but not in `rows`

    def renumber() -> None:
        nonlocal rows, codes
        shape = [len(rows), *map(len, pending)]
        found, codes = _distinct(codes, prod(shape))
        check_combinations(len(found), len(columns))
        row, *digits = np.unravel_index(found, shape)
        rows = np.column_stack([rows[row], *map(np.take, pending, digits)])
        pending.clear()

    for column in columns:
        low, high = int(column.min()), int(column.max())
        if high - low < 1_000:
            values, digit = np.arange(low, high + 1), column - np.int64(low)
        else:
            values, digit = np.unique(column, return_inverse=True)
        size = len(rows) * prod(map(len, pending)) * len(values)
        if pending and (size > _DENSE or len(pending) > _MOST_AXES):
            renumber()
        codes = codes * len(values) + digit.reshape(column.shape)
        pending.append(values)
    renumber()
    return rows, np.asarray(codes)


def check_combinations(combinations: int, expressions: int) -> None:
    if combinations > (most := min(MAX_COMBINATIONS, _MAX_VALUES // max(expressions, 1))):
        raise LimitError(
            f"these have over {most:,} combinations of results, which is the limit."
            " Count fewer together."
        )


def at(cells: Array, values: Array) -> Array:
    """The values in the cells that are true, though `values` may span fewer axes."""
    spread = values if values.shape == cells.shape else np.broadcast_to(values, cells.shape)
    return np.asarray(spread[cells])


def sums_by(codes: Array, weights: Array, size: int) -> Array:
    sums = np.zeros(size, weights.dtype)
    np.add.at(sums, np.broadcast_to(codes, weights.shape), weights)
    return sums
