"""Removes the tableau from an expression, by splitting it on which hands draw.

Within one pattern every fact is plain arithmetic on fixed cards. Since cards are exchangeable,
it does not matter where in the draw those cards stand.
"""

from itertools import product
from typing import NamedTuple

from exact_odds.bets.expression import FALSE, Expression, Position, apply, constant, lookup
from exact_odds.bets.facts import of_card
from exact_odds.bets.traversal import nodes, rewrite
from exact_odds.game.cards import VALUES
from exact_odds.game.coup import HANDS
from exact_odds.game.tableau import Tableau


class Pattern(NamedTuple):
    """An expression of these cards alone, which is 0 on draws that belong to other patterns."""

    expression: Expression
    positions: tuple[Position, ...]


def split_by_draws(expression: Expression, tableau: Tableau) -> list[Pattern]:
    if depends_on_draws(expression):
        patterns = [dict(zip(HANDS, drew, strict=True)) for drew in product((0, 1), repeat=2)]
        parts = [
            apply("mul", _occurs(drew, tableau), _on_cards(expression, drew, tableau))
            for drew in patterns
        ]
    else:
        parts = [_on_cards(expression, {}, tableau)]
    return [Pattern(part, positions_in(part)) for part in parts if part is not FALSE]


def depends_on_draws(expression: Expression) -> bool:
    return any(n.kind == "hand" and n.data[1] in ("drew", "total") for n in nodes(expression))


def positions_in(expression: Expression) -> tuple[Position, ...]:
    return tuple(sorted({node.data[0] for node in nodes(expression) if node.kind == "card"}))


def _total(hand: str, cards: int) -> Expression:
    values = (of_card(Position(hand, order), "value").expression for order in range(cards))
    return apply("mod", apply("add", *values), 10)


def _on_cards(expression: Expression, drew: dict[str, int], tableau: Tableau) -> Expression:
    def replace(node: Expression) -> Expression | None:
        if node.kind == "card" and node.data[0].order == 2 and not drew[node.data[0].hand]:
            return constant(node.low)  # any value will do: a test that it was drawn guards it
        if node.kind != "hand":
            return None
        hand, fact = node.data
        if fact == "drew":
            return constant(drew[hand])
        if fact == "natural":
            return lookup([total in tableau.naturals for total in VALUES], _total(hand, 2))
        return _total(hand, 2 + drew[hand] if fact == "total" else 2)

    return rewrite(expression, replace)


def _occurs(drew: dict[str, int], tableau: Tableau) -> Expression:
    """Whether the tableau has exactly these hands draw."""
    thirds = VALUES if drew["player"] else (None,)
    table = [
        tableau.player_draws(player, banker) == drew["player"]
        and tableau.banker_draws(player, banker, third) == drew["banker"]
        for third, player, banker in product(thirds, VALUES, VALUES)
    ]
    third_value = of_card(Position("player", 2), "value").expression if drew["player"] else FALSE
    digits = (apply("mul", third_value, 100), apply("mul", _total("player", 2), 10))
    return lookup(table, apply("add", *digits, _total("banker", 2)))
