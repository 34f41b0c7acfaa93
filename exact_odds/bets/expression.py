"""Builds and evaluates integer expressions over a coup, which is what conditions become.

Truth is 0 or 1, so "and" is a minimum and "or" a maximum. Expressions are simplified as they are
built, and equal ones are one object. Whatever depends on a single card folds into one table over
the deck, which is how the engine learns the detail that a condition really reads.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import product, repeat
from typing import Any, Generic, Literal, TypeVar
from weakref import WeakValueDictionary

from exact_odds.errors import DetailError
from exact_odds.game.cards import BY_RANK, DECK, Detail, finest
from exact_odds.game.game import Position

Operator = Literal["min", "max", "add", "sub", "mul", "mod", "eq", "lt"]
Fact = Literal["initial", "natural", "drew", "total", "suited"]  # only a printed card has no suit
Table = tuple[int, ...]

OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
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


class Expression:
    """A node, with the least and the greatest value that it can take. Make one with `node`."""

    low: int
    high: int
    operands: tuple["Expression", ...] = ()
    recipe: tuple[object, ...]  # the arguments of `node`

    def __reduce__(self) -> tuple[object, ...]:
        return node, self.recipe


class Constant(Expression):
    def __init__(self, value: int) -> None:
        self.low = self.high = value


class CardFact(Expression):
    """The entry of a table over DECK for the card at a position."""

    def __init__(self, position: Position, table: Table) -> None:
        self.position, self.table = position, table
        self.low, self.high = min(table), max(table)


class HandFact(Expression):
    def __init__(self, hand: str, fact: Fact) -> None:
        self.hand, self.fact = hand, fact
        self.low, self.high = 0, 9 if fact in ("initial", "total") else 1


class Lookup(Expression):
    def __init__(self, table: Table, index: Expression) -> None:
        self.table, self.operands = table, (index,)
        reachable = table[index.low : index.high + 1]
        self.low, self.high = min(reachable), max(reachable)


class Operation(Expression):
    def __init__(self, name: Operator, operands: tuple[Expression, ...]) -> None:
        self.name, self.operands = name, operands
        self.low, self.high = _bounds(name, operands)


class Slot(Expression):
    """A placeholder for a part of an expression, whose value is filled in later."""

    def __init__(self, part: Expression) -> None:
        self.part, self.low, self.high = part, part.low, part.high


_BUILT: WeakValueDictionary[tuple[object, ...], Expression] = WeakValueDictionary()


def node(kind: type[Expression], *fields: object) -> Expression:
    """Build a node, or return the equal one that exists. One with a single value is a constant."""
    recipe = (kind, *fields)
    built = _BUILT.get(recipe)
    if built is None:
        built = kind(*fields)
        if built.low == built.high and kind is not Constant:
            return constant(built.low)
        built.recipe = recipe
        _BUILT[recipe] = built
    return built


def constant(value: int) -> Expression:
    return node(Constant, int(value))


FALSE, TRUE = constant(0), constant(1)


def card_fact(position: Position, values: Iterable[int]) -> Expression:
    return node(CardFact, position, tuple(map(int, values)))


def hand_fact(hand: str, fact: Fact) -> Expression:
    return node(HandFact, hand, fact)


def lookup(table: Sequence[int], index: Expression) -> Expression:
    if isinstance(index, CardFact):
        return card_fact(index.position, (table[entry] for entry in index.table))
    return node(Lookup, tuple(map(int, table)), index)


@lru_cache(maxsize=8_192)  # the parts of a condition come up again and again
def apply(name: Operator, *operands: Expression | int) -> Expression:
    """Build an operation, simplified. ASSOCIATIVE ones take any number of operands; others, two."""
    parts = [constant(part) if isinstance(part, int) else part for part in operands]
    if name in ASSOCIATIVE:
        parts = _gathered(name, parts)
        if len(parts) == 1:
            return parts[0]
    if name == "mul" and TRUE in parts:
        return parts[1] if parts[0] is TRUE else parts[0]
    if name == "eq" and parts[0] is parts[1]:
        return TRUE
    return _folded(name, parts) or node(Operation, name, tuple(parts))


def all_of(*conditions: Expression) -> Expression:
    return apply("min", TRUE, *conditions)


def any_of(*conditions: Expression) -> Expression:
    return apply("max", FALSE, *conditions)


def negation(condition: Expression) -> Expression:
    return apply("eq", condition, 0)


def first_match(conditions: Sequence[Expression], start: int = 0) -> Expression:
    """Build the number of the first true condition, from `start`; one past the last if none is."""
    size = len(conditions)
    marks = (apply("mul", condition, size - place) for place, condition in enumerate(conditions))
    return apply("sub", start + size, apply("max", 0, *marks))


def _gathered(name: Operator, parts: list[Expression]) -> list[Expression]:
    """Flatten the operands of a sum, a minimum or a maximum, and drop those that cannot matter."""
    flat: list[Expression] = []
    for part in parts:
        flat += part.operands if isinstance(part, Operation) and part.name == name else [part]
    if name == "add":
        fixed = sum(part.low for part in flat if isinstance(part, Constant))
        varying = [part for part in flat if not isinstance(part, Constant)]
        return [*varying, constant(fixed)] if fixed or not varying else varying
    by_card: dict[object, list[Expression]] = {}
    for part in dict.fromkeys(flat):
        by_card.setdefault(part.position if isinstance(part, CardFact) else part, []).append(part)
    flat = [(len(same) > 1 and _folded(name, same)) or same[0] for same in by_card.values()]
    if name == "min":
        best = min(flat, key=lambda part: (part.high, part.low))
        return [part for part in flat if part is best or part.low < best.high]
    best = max(flat, key=lambda part: (part.low, part.high))
    return [part for part in flat if part is best or part.high > best.low]


def _folded(name: Operator, parts: list[Expression]) -> Expression | None:
    """Reduce an operation to a constant or one card's table; None if it reads two cards."""
    if not all(isinstance(part, (Constant, CardFact)) for part in parts):
        return None
    operation = OPERATIONS[name]
    positions = {part.position for part in parts if isinstance(part, CardFact)}
    if not positions:
        return constant(reduce(operation, [part.low for part in parts]))
    if len(positions) > 1:
        return None
    tables = [p.table if isinstance(p, CardFact) else (p.low,) * len(DECK) for p in parts]
    folded = reduce(lambda one, other: tuple(map(operation, one, other)), tables)
    return card_fact(positions.pop(), folded)


def _bounds(name: Operator, parts: Sequence[Expression]) -> tuple[int, int]:
    if name in ASSOCIATIVE:
        lows, highs = [part.low for part in parts], [part.high for part in parts]
        return reduce(OPERATIONS[name], lows), reduce(OPERATIONS[name], highs)
    left, right = parts
    if name == "eq":
        return 0, int(left.low <= right.high and right.low <= left.high)
    if name == "lt":
        return int(left.high < right.low), int(left.low < right.high)
    if name == "mod":
        return min(0, right.low + 1), max(0, right.high - 1)
    ends = product((left.low, left.high), (right.low, right.high))
    corners = [OPERATIONS[name](*pair) for pair in ends]
    return min(corners), max(corners)


def nodes(*expressions: Expression) -> list[Expression]:
    """List every distinct node, each after its operands."""
    seen: dict[Expression, None] = {}

    def visit(current: Expression) -> None:
        if current not in seen:
            for operand in current.operands:
                visit(operand)
            seen[current] = None

    for expression in expressions:
        visit(expression)
    return list(seen)


def card_facts(*expressions: Expression) -> list[CardFact]:
    return [node for node in nodes(*expressions) if isinstance(node, CardFact)]


def rewriter(
    replace: Callable[[Expression], Expression | None],
) -> Callable[[Expression], Expression]:
    """Make a function that rebuilds an expression, swapping in what `replace` gives for a node."""

    @cache
    def rewrite(current: Expression) -> Expression:
        if replacement := replace(current):
            return replacement
        operands = tuple(map(rewrite, current.operands))
        if operands == current.operands:
            return current
        if isinstance(current, Lookup):
            return lookup(current.table, *operands)
        assert isinstance(current, Operation)  # no other kind has operands
        return apply(current.name, *operands)

    return rewrite


@lru_cache(maxsize=1_024)
def table_detail(table: Table) -> Detail:
    """Say whether a table over DECK tells ranks apart, and whether it tells suits apart."""

    def varies_within(detail: Detail) -> bool:
        kinds = list(map(detail.blur, DECK))
        return len(set(zip(kinds, table, strict=True))) > len(set(kinds))

    return Detail(ranks=varies_within(Detail(suits=True)), suits=varies_within(BY_RANK))


@lru_cache(maxsize=256)
def detail_read(expression: Expression) -> Detail:
    return finest(table_detail(fact.table) for fact in card_facts(expression))


def require_detail(expression: Expression, known: Detail) -> None:
    require_known(detail_read(expression), known)


def require_known(needed: Detail, known: Detail) -> None:
    if lacking := known.lacks(needed):
        example = "Kh=8" if "suits" in lacking else "10=32 J=32 Q=32 K=32"
        raise DetailError(
            f"it needs {lacking}, which the shoe does not know. Give them for every card of the"
            f" shoe and every card removed, as in '{example}'."
        )


Column = TypeVar("Column")  # the value of an expression on each of many coups
Step = Callable[..., Any]
# The coups: places in DECK under a Position, and a hand's facts under (hand, fact).
Columns = Mapping[Any, Column]


class Program(Generic[Column]):
    """Expressions as a flat list of steps. A shared node is computed once, and freed after use.

    `step_for` gives a node's function: of the coups for a leaf, and else of one or two columns.
    """

    def __init__(
        self, expressions: Iterable[Expression], step_for: Callable[[Expression], Step]
    ) -> None:
        steps: list[tuple[Step, tuple[int, ...]]] = []
        place_of: dict[Expression, int] = {}  # of its value; the coups themselves are at 0

        def add(step: Step, *operands: int) -> int:
            steps.append((step, operands))
            return len(steps)

        def visit(node: Expression) -> int:
            if node not in place_of:
                step = step_for(node)
                place = visit(node.operands[0]) if node.operands else 0
                if len(node.operands) < 2:
                    place = add(step, place)
                for operand in node.operands[1:]:  # one by one, so that few are held at a time
                    place = add(step, place, visit(operand))
                place_of[node] = place
            return place_of[node]

        self._results = [visit(expression) for expression in expressions]
        last_use = {operand: at for at, (_, operands) in enumerate(steps) for operand in operands}
        last_use |= dict.fromkeys(self._results, -1)
        self._steps = [
            (step, operands, [each for each in operands if last_use[each] == at])
            for at, (step, operands) in enumerate(steps)
        ]

    def __call__(self, coups: Columns[Column]) -> list[Column]:
        values: list[Any] = [coups]
        for step, operands, spent in self._steps:
            values.append(step(*map(values.__getitem__, operands)))
            for place in spent:
                values[place] = None
        return [values[place] for place in self._results]


def _on_lists(node: Expression) -> Step:
    match node:
        case CardFact():
            return lambda coups: [node.table[card] for card in coups[node.position]]
        case HandFact():
            return lambda coups: coups[node.hand, node.fact]
        case Lookup():
            return lambda index: [node.table[entry] for entry in index]
        case Operation():
            return lambda left, right: list(map(OPERATIONS[node.name], left, right))
    return lambda _: repeat(node.low)


@lru_cache(maxsize=256)
def _program_for(expressions: tuple[Expression, ...]) -> Program[Sequence[int]]:
    return Program(expressions, _on_lists)


def values_on(
    expressions: Sequence[Expression], coups: Columns[Sequence[int]], size: int
) -> list[tuple[int, ...]]:
    """For each of `size` coups, the value of every expression, in plain Python."""
    columns = _program_for(tuple(expressions))(coups)
    return [tuple(map(int, values)) for _, *values in zip(range(size), *columns, strict=False)]
