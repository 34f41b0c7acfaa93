"""Evaluates expressions on many coups at once. A value is a column, with an entry per coup."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, Generic, TypeVar

from exact_odds.bets.expression import OPERATIONS, CardFact, Expression, HandFact, Lookup, Operation

Column = TypeVar("Column")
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
