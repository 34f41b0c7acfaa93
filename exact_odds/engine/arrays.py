"""Evaluates expressions on numpy arrays, and numbers the tuples of values that they take."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from math import prod
from typing import Any, NamedTuple

import numpy as np

from exact_odds.bets.expression import (
    CardFact,
    Expression,
    HandFact,
    Lookup,
    Operation,
    Program,
    Step,
)
from exact_odds.engine.totals import Values, Ways
from exact_odds.errors import LimitError
from exact_odds.game.game import SHOE, Position
from exact_odds.game.shoe import DRAW_SIZE, Shoe, draws
from exact_odds.numeric import Array

MAX_COMBINATIONS = 500_000
_MAX_VALUES = 5_000_000  # combinations times expressions
_MOST_DENSE_CODES = 1 << 22  # up to this, marking an array of every code beats sorting
_SHORT_RANGE = 1_000  # a range of values short enough to take whole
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


def _narrowest_type(*numbers: int) -> np.dtype[Any]:
    return np.min_scalar_type(-max(map(abs, numbers)) - 1)


def _on_arrays(node: Expression) -> Step:
    if isinstance(node, CardFact | Lookup):
        table = np.array(node.table, _narrowest_type(min(node.table), max(node.table)))
        if isinstance(node, Lookup):
            return partial(_looked_up, table)
        return lambda coups: table[coups[node.position]]
    if isinstance(node, HandFact):
        return lambda coups: coups[node.hand, node.fact]
    if not isinstance(node, Operation):
        value = np.array(node.low, _narrowest_type(node.low))
        return lambda _: value
    if node.name in ("eq", "lt"):
        ufunc = _UFUNCS[node.name]
        return lambda left, right: ufunc(left, right).view(np.int8)
    reaches = [max(-part.low, part.high) for part in node.operands]
    # A partial sum can be farther from 0 than the whole.
    widest = sum(reaches) if node.name == "add" else max(reaches)
    operation = _remainder if node.name == "mod" else _UFUNCS[node.name]
    return partial(operation, dtype=_narrowest_type(node.low, node.high, widest), casting="unsafe")


def _looked_up(table: Array, places: Array) -> Array:
    if places.size <= _MOST_TAKEN or places.ndim == 1:
        return table.take(places)
    return np.stack([_looked_up(table, part) for part in places])


def _remainder(left: Array, right: Array, **types: Any) -> Any:
    """Like `np.mod`, but ten times as fast. An overflow in the product cancels out at the end."""
    whole = np.multiply(np.floor_divide(left, right, **types), right, **types)
    return np.subtract(left, whole, **types)


def program(expressions: Iterable[Expression]) -> Program[Array]:
    """Compile the expressions to run on arrays, of the narrowest integers that hold them."""
    return Program(expressions, _on_arrays)


class Axes:
    """A grid with an axis for each vector. Its `vectors` are reshaped to broadcast together."""

    def __init__(self, vectors: Sequence[Array]) -> None:
        self.lengths = [len(vector) for vector in vectors]
        # numpy is slow along a short last axis, so the last two are laid out as one.
        outer, inner = list(vectors[:-2]), list(vectors[-2:])
        if inner[1:]:
            inner = [inner[0].repeat(len(inner[1])), np.concatenate([inner[1]] * len(inner[0]))]
        outer = [vector.reshape(-1, *[1] * (len(outer) - at)) for at, vector in enumerate(outer)]
        self.vectors = outer + inner
        self.shape = (*self.lengths[:-2], prod(self.lengths[-2:]))

    def flat(self, values: Array) -> Array:
        """Broadcast these values over the whole grid, and return them as one long row."""
        full = values if values.shape == self.shape else np.broadcast_to(values, self.shape)
        return full.ravel()


class Cells(NamedTuple):
    """The cells of a grid that are to be counted, and the values of some expressions in each."""

    places: Array  # in the flattened grid
    outcomes: list[Values]
    codes: Array  # for each of `places`, its place in `outcomes`


class CardGrid(Axes):
    """A grid of every sequence of cards, given the places in DECK that may come at each turn."""

    def __init__(self, cards: Mapping[int, Array]) -> None:
        super().__init__(list(cards.values()))
        self._cards = {Position(SHOE, t): v for t, v in zip(cards, self.vectors, strict=True)}

    def values(self, compiled: Program[Array]) -> list[Array]:
        return compiled(self._cards)

    def cells(self, occurs: Array, columns: Sequence[Array], skip: Values | None) -> Cells | None:
        """Find the cells where `occurs` holds and the values are not `skip`; None if none do."""
        chosen = occurs != 0
        if skip is not None:
            notable = reduce(np.logical_or, map(np.not_equal, columns, skip))
            chosen = notable if chosen.all() else notable & chosen
        if not len(places := self.flat(chosen).nonzero()[0]):
            return None
        outcomes, codes = numbered([self.flat(column)[places] for column in columns])
        codes = codes if columns else np.zeros_like(places)
        return Cells(places, list(map(tuple, outcomes.tolist())), codes)


def _offsets_from(column: Array, low: int) -> Array:
    """Subtract `low` from the column, in a type that is wide enough for the difference."""
    return np.asarray(np.subtract(column, low, dtype=np.result_type(column, np.int32)))


def _distinct(codes: Array, size: int) -> tuple[Array, Array]:
    """Return the distinct codes, and each code's place among them. All must be below `size`."""
    if size > min(_MOST_DENSE_CODES, 100 * codes.size + _SHORT_RANGE):
        distinct, places = np.unique(codes, return_inverse=True)
        return distinct, places.reshape(codes.shape)
    occurs = np.zeros(size, bool)
    occurs[codes] = True
    return np.flatnonzero(occurs), (occurs.cumsum(dtype=np.int32) - 1)[codes]


def numbered(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Return the distinct tuples of values in these columns, a row each, and each cell's row."""
    if len(columns) == 1 and (low := int(columns[0].min())) + _SHORT_RANGE > int(columns[0].max()):
        codes = _offsets_from(columns[0], low)  # the usual case, without the bookkeeping
        distinct, codes = _distinct(codes, int(codes.max()) + 1)
        return distinct[:, None] + low, np.asarray(codes)
    rows, codes = np.zeros((1, 0), np.int64), np.zeros((), np.int32)
    pending: list[Array] = []  # the values of the columns that are in `codes` but not in `rows`

    def renumber() -> None:
        nonlocal rows, codes
        shape = [len(rows), *map(len, pending)]
        distinct, codes = _distinct(codes, prod(shape))
        check_combinations(len(distinct), len(columns))
        row, *digits = np.unravel_index(distinct, shape)
        rows = np.column_stack([rows[row], *map(np.take, pending, digits)])
        pending.clear()

    for column in columns:
        low, high = int(column.min()), int(column.max())
        if high - low < min(_MOST_DENSE_CODES, max(_SHORT_RANGE, column.size)):
            values, digit = np.arange(low, high + 1), _offsets_from(column, low)
        else:
            values, digit = np.unique(column, return_inverse=True)
        size = len(rows) * prod(map(len, pending)) * len(values)
        if pending and (size > _MOST_DENSE_CODES or len(pending) > _MOST_AXES):
            renumber()
            size = len(rows) * len(values)
        wide = np.int32 if size < 2**31 else np.int64
        codes = codes.astype(wide, copy=False) * len(values) + digit.reshape(column.shape)
        pending.append(values)
    renumber()
    return rows, np.asarray(codes)


def check_combinations(combinations: int, expressions: int) -> None:
    if combinations > (most := min(MAX_COMBINATIONS, _MAX_VALUES // max(expressions, 1))):
        raise LimitError(
            f"these bets or conditions can turn out in over {most:,} combinations, which is the"
            " limit. Ask about fewer at once."
        )


def add_ways(totals: Ways, cells: Cells, sums: Array, shoe: Shoe, cards: int) -> None:
    """Add each outcome's ways to draw so many `cards` to `totals`, as ways to draw all six."""
    unused = draws(shoe, DRAW_SIZE - cards, after=cards)
    for outcome, ways in zip(cells.outcomes, sums.tolist(), strict=True):
        if ways:
            totals[outcome] = totals.get(outcome, 0) + ways * unused


def sums_by(codes: Array, weights: Array, size: int) -> Array:
    if size == 1:
        return np.asarray(weights.sum(keepdims=True))
    sums = np.zeros(size, weights.dtype)
    np.add.at(sums, codes, weights)
    return sums
