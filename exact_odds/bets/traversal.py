"""Ways to walk an expression: list it, rewrite it, evaluate it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from exact_odds.bets.expression import Expression, apply, lookup
from exact_odds.game.cards import BY_RANK, DECK, Card, Detail, finest

Value = TypeVar("Value")


def nodes(expression: Expression) -> list[Expression]:
    """Every distinct node, each after its operands."""
    seen: dict[Expression, None] = {}

    def visit(current: Expression) -> None:
        if current not in seen:
            for operand in current.operands:
                visit(operand)
            seen[current] = None

    visit(expression)
    return list(seen)


def rewrite(
    expression: Expression, replace: Callable[[Expression], Expression | None]
) -> Expression:
    """The expression, simplified, with each node swapped for what `replace` returns, if any."""
    done: dict[Expression, Expression] = {}

    def visit(current: Expression) -> Expression:
        if current not in done:
            done[current] = replace(current) or rebuilt(current)
        return done[current]

    def rebuilt(current: Expression) -> Expression:
        operands = tuple(map(visit, current.operands))
        if operands == current.operands:
            return current
        if current.kind == "lookup":
            return lookup(current.data, *operands)
        return apply(current.kind, *operands)

    return visit(expression)


def table_detail(table: Sequence[int]) -> Detail:
    """What must be known of a card to find its entry in a table over DECK."""

    def varies_within(detail: Detail) -> bool:
        entries: dict[Card, int] = {}
        pairs = zip(DECK, table, strict=True)
        return any(entries.setdefault(detail.blur(card), entry) != entry for card, entry in pairs)

    return Detail(ranks=varies_within(Detail(suits=True)), suits=varies_within(BY_RANK))


def detail_read(expression: Expression) -> Detail:
    return finest(map(table_detail, {n.data[1] for n in nodes(expression) if n.kind == "card"}))


class Arithmetic(Protocol[Value]):
    """How to compute on one coup, or on many at once."""

    def leaf(self, node: Expression) -> Value: ...

    def look_up(self, node: Expression, index: Value) -> Value: ...

    def combine(self, node: Expression, left: Value, right: Value) -> Value: ...


def evaluate(expression: Expression, arithmetic: Arithmetic[Value]) -> Value:
    """The expression's value. A shared node is computed once and dropped after its last use."""
    uses = Counter(operand for current in nodes(expression) for operand in current.operands)
    kept: dict[Expression, Value] = {}

    def value_of(current: Expression) -> Value:
        value = kept.pop(current) if current in kept else computed(current)
        uses[current] -= 1
        if uses[current] > 0:
            kept[current] = value
        return value

    def computed(current: Expression) -> Value:
        if not current.operands:
            return arithmetic.leaf(current)
        value = value_of(current.operands[0])
        if current.kind == "lookup":
            return arithmetic.look_up(current, value)
        for operand in current.operands[1:]:
            value = arithmetic.combine(current, value, value_of(operand))
        return value

    return value_of(expression)
