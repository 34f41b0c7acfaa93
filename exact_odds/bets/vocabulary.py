"""What the names in a condition mean, in one game."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from exact_odds.bets import facts
from exact_odds.bets.expression import (
    TRUE,
    Expression,
    all_of,
    any_of,
    apply,
    constant,
    first_match,
)
from exact_odds.bets.facts import HAND, NEXT_CARDS, NUMBER, TRUTH, Term
from exact_odds.game.game import PUNTO_BANCO, Game

ORDINALS = ("first", "second", "third")

HandFacts = Mapping[str, Callable[[], Term]]


class Vocabulary:
    """Punto banco's, in which the engine knows the hands."""

    totals_count = True  # towards who wins

    def __init__(self) -> None:
        self.game, self.names, self.positions = PUNTO_BANCO, facts.COUP_FACTS, facts.POSITIONS
        self.outcome, self.totals = facts.OUTCOME, facts.TOTALS

    def facts_of(self, hand: Term) -> HandFacts:
        name = hand.positions[0].hand
        return {fact: partial(read, name) for fact, read in facts.HAND_FACTS.items()}

    def wins(self, hand: str) -> Expression:
        return self.facts_of(self.names[hand])["wins"]().expression


class Dealt(Vocabulary):
    """Of a game without draws, where each hand is just some of the shoe's first cards.

    `rank` gives the values by which one hand is ranked. Without it, no hand wins.
    """

    def __init__(
        self, game: Game, rank: Callable[[Term], Sequence[Expression]] | None = None
    ) -> None:
        self.game, self.positions = game, NEXT_CARDS[: game.most_cards]
        hands = [Term(HAND, positions=self.positions[turn::2]) for turn in (0, 1)]
        self.names = dict(zip(game.hands, hands, strict=True))
        self.totals = tuple(map(_total, hands))
        self._wins: dict[Term, Expression] = {}
        if not rank:
            return
        first, second = self.ranks = [rank(hand) for hand in hands]
        self._wins = {hands[0]: _beats(first, second), hands[1]: _beats(second, first)}
        self.outcome = first_match([*self._wins.values()])
        self.totals_count = self.totals[0] in first
        if self.totals_count:
            lead = apply("sub", *self.totals)
            self.names["margin"] = Term(NUMBER, apply("max", 0, lead, apply("sub", 0, lead)))
        self.names |= {
            "tie": Term(TRUTH, apply("eq", self.outcome, 2)),
            "cards": Term(NUMBER, constant(game.most_cards)),
            **{f"card{at.order + 1}": facts.card_at(at) for at in self.positions},
        }

    def facts_of(self, hand: Term) -> HandFacts:
        found = {
            "total": Term(NUMBER, _total(hand)),
            "cards": Term(NUMBER, constant(len(hand.positions))),
            **dict(zip(ORDINALS, map(facts.card_at, hand.positions), strict=False)),
        }
        if hand.positions[1:]:
            found["pair"] = Term(TRUTH, facts.alike("rank", *hand.positions[:2]))
        if self._wins:
            found["wins"] = Term(TRUTH, self._wins[hand])
        return {fact: partial(found.__getitem__, fact) for fact in found}


def _total(hand: Term) -> Expression:
    values = (facts.of_card(at, "value").expression for at in hand.positions)
    return apply("mod", apply("add", *values), 10)


def _beats(own: Sequence[Expression], other: Sequence[Expression]) -> Expression:
    level, ways = TRUE, []
    for mine, theirs in zip(own, other, strict=True):
        ways.append(all_of(level, apply("lt", theirs, mine)))
        level = all_of(level, apply("eq", mine, theirs))
    return any_of(*ways)
