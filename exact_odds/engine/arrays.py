"""Expressions on numpy arrays, and sums by the tuples of values that they take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np

from exact_odds.bets.evaluation import Program, Step
from exact_odds.bets.expression import CardFact, Expression, HandFact, Lookup, Operation
from exact_odds.engine.totals import Values
from exact_odds.errors import LimitError
from exact_odds.game.game import SHOE, Position
from exact_odds.numeric import Array

MAX_COMBINATIONS = 500_000
_MAX_VALUES = 5_000_000  # combinations times expressions
_DENSE = 1 << 22  # up to this, counting in an array of every code beats sorting
_NARROW = 1_000  # a range of values short enough to take whole
_MOST_TAKEN = 1 << 17  # `take` beats indexing, but first copies its index as 64-bit integers
_MOST_AXES = 30  # numpy allows 64

_UFUNCS: dict[str, np.ufunc] = {
    "min": np.minimum,
    "max": np.maximum,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "eq": np.equal,
    "lt": np.less,
}


def _narrowest(*numbers: int) -> np.dtype[Any]:
    return np.min_scalar_type(-max(map(abs, numbers)) - 1)


def _on_arrays(node: Expression) -> Step:
    if isinstance(node, CardFact | Lookup):
        table = np.array(node.table, _narrowest(min(node.table), max(node.table)))
        if isinstance(node, Lookup):
            return partial(_looked_up, table)
        return lambda coups: table[coups[node.position]]
    if isinstance(node, HandFact):
        return lambda coups: coups[node.hand, node.fact]
    if not isinstance(node, Operation):
        value = np.array(node.low, _narrowest(node.low))
        return lambda _: value
    if node.name in ("eq", "lt"):
        ufunc = _UFUNCS[node.name]
        return lambda left, right: ufunc(left, right).view(np.int8)
    reaches = [max(-part.low, part.high) for part in node.operands]
    # A partial sum can be farther from 0 than the whole.
    widest = sum(reaches) if node.name == "add" else max(reaches)
    operation = _remainder if node.name == "mod" else _UFUNCS[node.name]
    return partial(operation, dtype=_narrowest(node.low, node.high, widest), casting="unsafe")


def _looked_up(table: Array, places: Array) -> Array:
    if places.size <= _MOST_TAKEN or places.ndim == 1:
        return table.take(places)
    return np.stack([_looked_up(table, part) for part in places])


def _remainder(left: Array, right: Array, **types: Any) -> Any:
    """Ten times as fast as `np.mod`. If the product wraps around, the difference wraps back."""
    whole = np.multiply(np.floor_divide(left, right, **types), right, **types)
    return np.subtract(left, whole, **types)


def program(expressions: Iterable[Expression]) -> Program[Array]:
    """The expressions, ready to run on arrays of the narrowest integers that hold them."""
    return Program(expressions, _on_arrays)


class Axes:
    """A grid, with an axis for each of some vectors. An array spans only the axes that it reads."""

    def __init__(self, vectors: Sequence[Array]) -> None:
        self.lengths = [len(vector) for vector in vectors]
        # numpy is slow along a short last axis, so the last two are laid out as one.
        outer, inner = list(vectors[:-2]), list(vectors[-2:])
        if inner[1:]:
            inner = [inner[0].repeat(len(inner[1])), np.concatenate([inner[1]] * len(inner[0]))]
        self.vectors = [
            v.reshape(-1, *[1] * (len(outer) - at)) for at, v in enumerate(outer)
        ] + inner
        self.shape = (*self.lengths[:-2], prod(self.lengths[-2:]))

    def flat(self, values: Array) -> Array:
        """A value for every cell, in the usual order."""
        return (
            values if values.shape == self.shape else np.broadcast_to(values, self.shape)
        ).ravel()


class Cells(NamedTuple):
    """The cells of a grid that count, and the values of some expressions in them."""

    places: Array
    outcomes: list[Values]
    codes: Array  # for each of `places`, its place in `outcomes`


class CardGrid(Axes):
    """Every sequence of some cards: places in DECK, for each turn in the shoe's order."""

    def __init__(self, cards: Mapping[int, Array]) -> None:
        super().__init__(list(cards.values()))
        self._cards = {Position(SHOE, t): v for t, v in zip(cards, self.vectors, strict=True)}

    def values(self, compiled: Program[Array]) -> list[Array]:
        return compiled(self._cards)

    def cells(self, occurs: Array, columns: Sequence[Array], skip: Values | None) -> Cells | None:
        """Those where `occurs` holds and the values are not `skip`; None if there are none."""
        chosen = occurs != 0
        if skip is not None:
            notable = reduce(np.logical_or, map(np.not_equal, columns, skip))
            chosen = notable if chosen.all() else notable & chosen
        if not len(places := self.flat(chosen).nonzero()[0]):
            return None
        outcomes, codes = numbered([self.flat(column)[places] for column in columns])
        codes = codes if columns else np.zeros_like(places)
        return Cells(places, list(map(tuple, outcomes.tolist())), codes)


def _less(column: Array, low: int) -> Array:
    """The column less its lowest value, in a type that holds the difference."""
    return np.asarray(np.subtract(column, low, dtype=np.result_type(column, np.int32)))


def _distinct(codes: Array, size: int) -> tuple[Array, Array]:
    """The codes that occur, all being below `size`, and each one's place among them."""
    if size > min(_DENSE, 100 * codes.size + _NARROW):
        found, places = np.unique(codes, return_inverse=True)
        return found, places.reshape(codes.shape)
    occurs = np.zeros(size, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (occurs.cumsum(dtype=np.int32) - 1)[codes]


def numbered(columns: Sequence[Array]) -> tuple[Array, Array]:
    """The distinct tuples that these columns hold, a row each; and each cell's row among them."""
    if len(columns) == 1 and (low := int(columns[0].min())) + _NARROW > int(columns[0].max()):
        codes = _less(columns[0], low)  # the usual case, without the bookkeeping
        found, codes = _distinct(np.asarray(codes), int(codes.max()) + 1)
        return found[:, None] + low, np.asarray(codes)
    rows, codes = np.zeros((1, 0), np.int64), np.zeros((), np.int32)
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
        if high - low < min(_DENSE, max(_NARROW, column.size)):
            values, digit = np.arange(low, high + 1), _less(column, low)
        else:
            values, digit = np.unique(column, return_inverse=True)
        size = len(rows) * prod(map(len, pending)) * len(values)
        if pending and (size > _DENSE or len(pending) > _MOST_AXES):
            renumber()
        wide = np.int32 if len(rows) * prod(map(len, pending)) * len(values) < 2**31 else np.int64
        codes = codes.astype(wide, copy=False) * len(values) + digit.reshape(column.shape)
        pending.append(values)
    renumber()
    return rows, np.asarray(codes)


def check_combinations(combinations: int, expressions: int) -> None:
    if combinations > (most := min(MAX_COMBINATIONS, _MAX_VALUES // max(expressions, 1))):
        raise LimitError(
            f"these have over {most:,} combinations of results, which is the limit."
            " Count fewer together."
        )


def sums_by(codes: Array, weights: Array, size: int) -> Array:
    if size == 1:
        return np.asarray(weights.sum(keepdims=True))
    sums = np.zeros(size, weights.dtype)
    np.add.at(sums, codes, weights)
    return sums
