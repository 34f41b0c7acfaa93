"""Ways to look through expressions: list their nodes, rewrite them, see what they read."""

from collections.abc import Callable
from functools import lru_cache

from exact_odds.bets.expression import (
    CardFact,
    Expression,
    Lookup,
    Operation,
    Table,
    apply,
    lookup,
)
from exact_odds.errors import DetailError
from exact_odds.game.cards import BY_RANK, DECK, Card, Detail, finest


def nodes(*expressions: Expression) -> list[Expression]:
    """Every distinct node, each after its operands."""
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
    """A function that swaps each node for what `replace` returns, if any, and simplifies."""
    done: dict[Expression, Expression] = {}

    def rewrite(current: Expression) -> Expression:
        if current not in done:
            done[current] = replace(current) or rebuilt(current)
        return done[current]

    def rebuilt(current: Expression) -> Expression:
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
    """What must be known of a card to find its entry in a table over DECK."""

    def varies_within(detail: Detail) -> bool:
        entries: dict[Card, int] = {}
        pairs = zip(DECK, table, strict=True)
        return any(entries.setdefault(detail.blur(card), entry) != entry for card, entry in pairs)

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
