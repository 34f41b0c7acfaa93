"""Takes the drawing rules out of expressions, by making a case for each pattern of draws.

A pattern says which hands draw a third card. Within one, every card has a fixed turn in the shoe's
order, and every fact is plain arithmetic on those cards.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

from exact_odds.bets.expression import (
    FALSE,
    TRUE,
    CardFact,
    Expression,
    HandFact,
    Program,
    all_of,
    apply,
    card_fact,
    card_facts,
    constant,
    lookup,
    rewriter,
)
from exact_odds.bets.facts import depends_on_draws, of_card
from exact_odds.engine.arrays import program
from exact_odds.game.cards import VALUES
from exact_odds.game.decisions import rules_of
from exact_odds.game.game import FIRST, HANDS, SHOE, Position, dealing_order
from exact_odds.game.shoe import filing_place
from exact_odds.game.tableau import Tableau
from exact_odds.numeric import Array


class Pattern:
    """The expressions, rewritten on cards by turn. They apply to draws on which `occurs` holds."""

    def __init__(
        self,
        expressions: Sequence[Expression],
        tableau: Tableau,
        given: Expression,
        drew: Mapping[str, bool],
    ) -> None:
        self._tableau, self._drew = tableau, drew
        order = dealing_order(tableau, drew.get("player", False), drew.get("banker", False))
        self.turn_of = {position: turn for turn, position in enumerate(order)}
        on_cards = rewriter(self._on_cards)
        self.occurs = all_of(self._tableau_agrees() if drew else TRUE, on_cards(given))
        self.expressions = [on_cards(each) for each in expressions if self.occurs is not FALSE]
        self.facts = card_facts(self.occurs, *self.expressions)
        self.turns = sorted({fact.position.order for fact in self.facts})  # of the cards read

    @cached_property
    def programs(self) -> tuple[Program[Array], Program[Array]]:
        return program([self.occurs]), program(self.expressions)

    def _on_cards(self, node: Expression) -> Expression | None:
        if isinstance(node, CardFact) and node.position.hand != SHOE:
            if node.position == FIRST and (printed := self._tableau.printed):
                return constant(node.table[filing_place(printed)])
            if node.position not in self.turn_of:
                return constant(node.low)  # any value will do: a test that it was drawn guards it
            return card_fact(Position(SHOE, self.turn_of[node.position]), node.table)
        if not isinstance(node, HandFact):
            return None
        if node.fact == "suited":
            return constant(not self._tableau.printed)
        if node.fact == "drew":
            return constant(self._drew[node.hand])
        total = self._total(node.hand, 3 if node.fact == "total" else 2)
        if node.fact == "natural":
            return lookup([each in self._tableau.naturals for each in VALUES], total)
        return total

    def _value(self, position: Position) -> Expression:
        return self._on_cards(of_card(position, "value").expression) or FALSE

    def _total(self, hand: str, cards: int) -> Expression:
        values = (self._value(Position(hand, order)) for order in range(cards))
        return apply("mod", apply("add", *values), 10)

    def _tableau_agrees(self) -> Expression:
        player, banker = rules_of(self._tableau).third_cards()
        agrees = (player == self._drew["player"]) & (banker == self._drew["banker"])
        index = apply(
            "add",
            apply("mul", self._total("player", 2), 100),
            apply("mul", self._total("banker", 2), 10),
            self._value(Position("player", 2)),  # 0 if Player stands, and then it has no say
        )
        return lookup(agrees.ravel().tolist(), index)


def split_by_draws(
    expressions: Sequence[Expression], tableau: Tableau, given: Expression = TRUE
) -> tuple[Pattern, ...]:
    choices: list[dict[str, bool]] = [{}]
    if depends_on_draws(given, *expressions):
        choices = [dict(zip(HANDS, drew, strict=True)) for drew in product((False, True), repeat=2)]
    patterns = (Pattern(expressions, tableau, given, drew) for drew in choices)
    return tuple(pattern for pattern in patterns if pattern.occurs is not FALSE)
