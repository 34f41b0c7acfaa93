"""An expression's value on every sequence of card classes, as an array with an axis per card."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exact_odds.bets.expression import Expression, Position
from exact_odds.bets.traversal import evaluate, nodes
from exact_odds.errors import LimitError

Array = NDArray[Any]
Table = tuple[int, ...]

MAX_CELLS = 13**6
MAX_STEPS = 20_000_000_000  # a step is one operation on one cell: the limit is about 20 seconds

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


def tables_in(expressions: Iterable[Expression]) -> list[Table]:
    found = (node for expression in expressions for node in nodes(expression))
    return list(dict.fromkeys(node.data[1] for node in found if node.kind == "card"))


class CardClasses:
    """Some places in DECK, grouped so that none of `tables` tells two of a class apart."""

    def __init__(self, tables: Sequence[Table], cards: Sequence[int]) -> None:
        groups: dict[Table, list[int]] = {}
        for card in cards:
            groups.setdefault(tuple(table[card] for table in tables), []).append(card)
        self.members = list(groups.values())
        self.size = len(groups)
        self.class_of = {card: place for place, group in enumerate(self.members) for card in group}

    def counts(self, by_card: Sequence[int]) -> list[int]:
        return [sum(by_card[card] for card in group) for group in self.members]


class OnArrays:
    """Arithmetic on arrays of the narrowest integers. A subclass supplies the leaves."""

    def look_up(self, node: Expression, index: Array) -> Array:
        return np.asarray(np.array(node.data).astype(narrowest(node))[index])

    def combine(self, node: Expression, left: Array, right: Array) -> Array:
        if node.kind in ("eq", "lt"):
            return np.asarray(_UFUNCS[node.kind](left, right)).view(np.int8)
        wide_enough = np.result_type(left, right, narrowest(node))
        return np.asarray(_UFUNCS[node.kind](left, right, dtype=wide_enough))


class _Grid(OnArrays):
    """Each array spans only the axes of the cards that it reads."""

    def __init__(self, positions: Sequence[Position], classes: CardClasses) -> None:
        self.positions = positions
        self.examples = [group[0] for group in classes.members]

    def leaf(self, node: Expression) -> Array:
        if node.kind == "constant":
            return np.full([1] * len(self.positions), node.low, narrowest(node))
        position, table = node.data
        entries = np.array([table[card] for card in self.examples], narrowest(node))
        return entries.reshape([-1 if axis == position else 1 for axis in self.positions])


def narrowest(node: Expression) -> np.dtype[Any]:
    reach = max(-node.low, node.high)
    if node.kind == "add":  # a partial sum can be farther from 0 than the whole
        reach = sum(max(-part.low, part.high) for part in node.operands)
    return np.min_scalar_type(-reach - 1)


def on_grid(expression: Expression, positions: Sequence[Position], classes: CardClasses) -> Array:
    values = evaluate(expression, _Grid(positions, classes))
    return np.broadcast_to(values, [classes.size] * len(positions))


def steps_for(expression: Expression, classes: CardClasses) -> int:
    """The cell operations that `on_grid` takes."""
    axes: dict[Expression, frozenset[Position]] = {}
    steps = 0
    for node in nodes(expression):
        own = [node.data[0]] if node.kind == "card" else []
        axes[node] = frozenset(own).union(*(axes[operand] for operand in node.operands))
        steps += len(node.operands) * classes.size ** len(axes[node])
    return steps


def check_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise LimitError(
            f"counting this takes {steps:,} steps or more, over the limit of {MAX_STEPS:,}."
            " Use fewer separate tests that mix suits with ranks or totals, or split the bet."
        )
