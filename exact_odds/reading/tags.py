"""Count tags: an integer for each card."""

from collections.abc import Mapping
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from exact_odds.bets.traversal import table_detail
from exact_odds.errors import DetailError, InputError, about
from exact_odds.game.cards import BY_VALUE, DECK, Card
from exact_odds.game.shoe import Shoe
from exact_odds.reading.labelled import Labelled, by_card, labelled_pairs

MAX_TAG = 1_000


class Tags(NamedTuple):
    labelled: dict[str, int]
    table: tuple[int, ...]  # follows DECK

    def mean(self, shoe: Shoe) -> Fraction:
        """How far the running count drifts, on average, with each card seen."""
        return Fraction(sum(map(mul, self.table, shoe.counts)), sum(shoe.counts))


def tags_from(tags: Mapping[Card, int]) -> Tags:
    values = {card: label for label, card in BY_VALUE.labels().items()}
    names = values if tags.keys() <= values.keys() else {card: str(card) for card in tags}
    table = (sum(tag for card, tag in tags.items() if card.covers(held)) for held in DECK)
    return Tags({names[card]: tag for card, tag in tags.items()}, tuple(table))


def read_tags(source: Labelled, shoe: Shoe) -> Tags:
    with about("tags"):
        given = by_card(labelled_pairs(source, "'4=-1 5=-1 8=2'"), least=-MAX_TAG, most=MAX_TAG)
        for held in DECK:
            if (labels := [str(card) for card in given if card.covers(held)])[1:]:
                raise InputError(f"{labels[0]} and {labels[1]} both tag {held}. Keep one.")
        if not any(given.values()):
            raise InputError("every tag is 0, so there is no count. Tag some cards.")
        tags = tags_from(given)
        if lacking := shoe.detail.lacks(table_detail(tags.table)):
            raise DetailError(f"they need {lacking}, which the shoe does not know. Tag by value.")
    return tags
