"""Integer expressions over a coup: what a condition becomes once it is checked.

Truth is 0 or 1, so "and" is a minimum and "or" a maximum. Expressions are simplified as they are
built, and equal ones are one object. Whatever depends on a single card folds into one table over
the deck, which is how the engine learns the detail that a condition really reads.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from exact_odds.game.cards import DECK

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "min": min,
    "max": max,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mod": operator.mod,
    "eq": operator.eq,
    "lt": operator.lt,
}
ASSOCIATIVE = ("min", "max", "add")


class Position(NamedTuple):
    """A card's place in the coup: `order` is 0, 1 or 2 within its hand."""

    hand: str
    order: int


class Expression:
    """A node, with the least and the greatest value that it can take.

    `kind` is a key of OPERATIONS, "lookup" (`data` is indexed by the one operand), or a leaf:
    "constant"; "card" (`data` is a position and a table over DECK); "hand" (`data` is a hand and
    "initial", "natural", "drew" or "total"); "slot" (a stand-in, numbered by `data`).
    """

    __slots__ = ("__weakref__", "data", "high", "kind", "low", "operands")

    def __init__(
        self, kind: str, operands: tuple["Expression", ...], data: Any, low: int, high: int
    ) -> None:
        self.kind, self.operands, self.data, self.low, self.high = kind, operands, data, low, high

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.kind, self.operands, self.data, self.low, self.high)


_BUILT: WeakValueDictionary[tuple[object, ...], Expression] = WeakValueDictionary()


def node(
    kind: str, operands: tuple[Expression, ...], data: object, low: int, high: int
) -> Expression:
    if low == high:
        kind, operands, data = "constant", (), None
    key = (kind, operands, data, low, high)
    built = _BUILT.get(key)
    if built is None:
        built = _BUILT[key] = Expression(kind, operands, data, int(low), int(high))
    return built


def constant(value: int) -> Expression:
    return node("constant", (), None, value, value)


FALSE, TRUE = constant(0), constant(1)


def card_fact(position: Position, values: Iterable[int]) -> Expression:
    """The entry of `values`, which follow DECK, for the card at `position`."""
    table = tuple(map(int, values))
    return node("card", (), (position, table), min(table), max(table))


def hand_fact(hand: str, fact: str) -> Expression:
    return node("hand", (), (hand, fact), 0, 9 if fact in ("initial", "total") else 1)


def lookup(table: Sequence[int], index: Expression) -> Expression:
    if index.kind == "card":
        return card_fact(index.data[0], (table[entry] for entry in index.data[1]))
    reachable = table[index.low : index.high + 1]
    return node("lookup", (index,), tuple(map(int, table)), min(reachable), max(reachable))


def apply(kind: str, *operands: Expression | int) -> Expression:
    """The operation `kind` on these operands; only ASSOCIATIVE ones take other than two."""
    parts = [constant(part) if isinstance(part, int) else part for part in operands]
    if kind in ASSOCIATIVE:
        parts = _gathered(kind, parts)
        if len(parts) == 1:
            return parts[0]
    if kind == "mul" and TRUE in parts:
        return parts[1] if parts[0] is TRUE else parts[0]
    if kind == "eq" and parts[0] is parts[1]:
        return TRUE
    return _folded(kind, parts) or node(kind, tuple(parts), None, *_bounds(kind, parts))


def all_of(*conditions: Expression) -> Expression:
    return apply("min", TRUE, *conditions)


def any_of(*conditions: Expression) -> Expression:
    return apply("max", FALSE, *conditions)


def negation(condition: Expression) -> Expression:
    return apply("eq", condition, 0)


def first_match(conditions: Sequence[Expression]) -> Expression:
    """The place, from 1, of the first true condition; one past the last if none is."""
    size = len(conditions)
    marks = (apply("mul", condition, size - place) for place, condition in enumerate(conditions))
    return apply("sub", size + 1, apply("max", 0, *marks))


def _gathered(kind: str, parts: list[Expression]) -> list[Expression]:
    """The operands of an associative operation, flattened, less those that cannot matter."""
    flat = [each for part in parts for each in (part.operands if part.kind == kind else (part,))]
    if kind == "add":
        fixed = sum(part.low for part in flat if part.kind == "constant")
        varying = [part for part in flat if part.kind != "constant"]
        return [*varying, constant(fixed)] if fixed or not varying else varying
    by_card: dict[object, list[Expression]] = {}
    for part in dict.fromkeys(flat):
        by_card.setdefault(part.data[0] if part.kind == "card" else part, []).append(part)
    flat = [(same[1:] and _folded(kind, same)) or same[0] for same in by_card.values()]
    if kind == "min":
        best = min(flat, key=lambda part: (part.high, part.low))
        return [part for part in flat if part is best or part.low < best.high]
    best = max(flat, key=lambda part: (part.low, part.high))
    return [part for part in flat if part is best or part.high > best.low]


def _folded(kind: str, parts: list[Expression]) -> Expression | None:
    """The operation as one constant or one card table, if it reads no more than that."""
    if any(part.kind not in ("constant", "card") for part in parts):
        return None
    operation = OPERATIONS[kind]
    positions = {part.data[0] for part in parts if part.kind == "card"}
    if not positions:
        return constant(reduce(operation, [part.low for part in parts]))
    if len(positions) > 1:
        return None
    tables = [part.data[1] if part.kind == "card" else (part.low,) * len(DECK) for part in parts]
    return card_fact(positions.pop(), (reduce(operation, row) for row in zip(*tables, strict=True)))


def _bounds(kind: str, parts: list[Expression]) -> tuple[int, int]:
    if kind in ASSOCIATIVE:
        lows, highs = [part.low for part in parts], [part.high for part in parts]
        return reduce(OPERATIONS[kind], lows), reduce(OPERATIONS[kind], highs)
    left, right = parts
    if kind == "eq":
        return 0, int(left.low <= right.high and right.low <= left.high)
    if kind == "lt":
        return int(left.high < right.low), int(left.low < right.high)
    if kind == "mod":
        return min(0, right.low + 1), max(0, right.high - 1)
    corners = [
        OPERATIONS[kind](a, b) for a in (left.low, left.high) for b in (right.low, right.high)
    ]
    return min(corners), max(corners)
