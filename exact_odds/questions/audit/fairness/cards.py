"""Tests of which cards were dealt: how often, where, and whether a shoe could hold them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from exact_odds.bets.expression import apply, hand_fact
from exact_odds.bets.facts import THIRDS, was_dealt
from exact_odds.engine.arrays import Array
from exact_odds.engine.joint import joint
from exact_odds.game.cards import DECK, FACES, SUITS, VALUES, Detail
from exact_odds.game.coup import SHOE, Position
from exact_odds.game.shoe import count_of
from exact_odds.logs.coups import HAS_RANK, HAS_SUIT, LoggedCoups
from exact_odds.logs.hands import KINDS, LOGGED_CARDS
from exact_odds.logs.order import like_above
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.questions.audit.fairness.evidence import Evidence, NotRun, seen, strangest_count

NO_CARDS = NotRun("the log has no cards")
_ORDINALS = ("first", "second", "third")
_FACE_DIGITS = [digit for digit, card in enumerate(LOGGED_CARDS, 1) if card.rank in FACES]
_VALUE_OF = np.array([card.value for card in DECK])
_CELLS_AT_ONCE = 1 << 20


class Kinds(NamedTuple):
    """A way to sort cards, with a row for each kind."""

    names: list[str]
    of_deck: Array  # by place in DECK
    of_digit: Array  # by a logged card's digit; it may be of none


def by_label(detail: Detail) -> Kinds:
    kinds = list(detail.labels().values())
    return Kinds(
        [kind.noun(plural=True) for kind in kinds],
        np.array([[kind.covers(card) for card in DECK] for kind in kinds]),
        np.array([[False, *(kind.covers(card) for card in LOGGED_CARDS)] for kind in kinds]),
    )


def by_suit() -> Kinds:
    return Kinds(
        list(SUITS),
        np.array([[card.suit == suit for card in DECK] for suit in SUITS]),
        np.array([[False, *(card.suit == suit for card in LOGGED_CARDS)] for suit in SUITS]),
    )


def third_values(position: Position, assumptions: Assumptions) -> Array:
    """A draw hints at the cards already out, so third cards differ slightly from the shoe."""
    # Totals tell the value too, and they are much quicker to count than cards.
    gain = apply("sub", hand_fact(position.hand, "total"), hand_fact(position.hand, "initial"))
    asked = [was_dealt(position), apply("mod", gain, len(VALUES))]
    ways = joint(asked, assumptions.shoe, assumptions.coups)
    drawn = np.array([float(ways.get((1, value), 0)) for value in VALUES])
    return np.asarray(drawn / max(drawn.sum(), 1))


class Cards:
    """The cards that came from the shoe, once for each coup."""

    def __init__(self, coups: LoggedCoups, rows: Array, assumptions: Assumptions) -> None:
        self.rows, self.assumptions = rows & coups.has_cards, assumptions
        self.digits = coups.from_shoe(self.rows)
        self.counts = np.array(
            [np.bincount(each, minlength=KINDS) for each in self.digits.values()]
        )
        held = self.counts.sum(axis=0) > 0
        self.any = bool(held[1:].any())
        # A log with no face card writes 10 for all that are worth it, or else its values show it.
        ranks = HAS_RANK[held].all() and held[_FACE_DIGITS].any()
        known = assumptions.shoe.detail
        self.detail = Detail(
            bool(ranks and known.ranks), bool(HAS_SUIT[held].all() and known.suits)
        )

    @cached_property
    def _chances(self) -> Array:
        """Of each card of DECK, at each position."""
        shoe = np.array(self.assumptions.shoe.counts, float)
        among_its_value = shoe / np.bincount(_VALUE_OF, shoe).clip(min=1)[_VALUE_OF]
        return np.array(
            [
                third_values(at, self.assumptions)[_VALUE_OF] * among_its_value
                if at in THIRDS
                else shoe / shoe.sum()
                for at in self.digits
            ]
        )

    def frequencies(self, of: str, *, by_position: bool = False) -> Evidence | NotRun:
        """`of` is "rank", "suit" or "card"."""
        if not self.any:
            return NO_CARDS
        if of != "rank" and not self.detail.suits:
            return NotRun("the log or the shoe does not show every suit")
        detail = self.detail._replace(suits=of == "card")
        kinds = by_suit() if of == "suit" else by_label(detail)
        hits = self.counts @ kinds.of_digit.T
        trials = hits.sum(axis=1, keepdims=True)
        expected = trials * (self._chances @ kinds.of_deck.T)
        places = [
            f"as the coup's card {at.order + 1}"
            if at.hand == SHOE
            else f"as {at.hand.title()}'s {_ORDINALS[at.order]} card"
            for at in self.digits
        ]
        if not by_position:
            hits, trials, expected = (each.sum(axis=0)[None] for each in (hits, trials, expected))
        chances = expected / trials.clip(min=1)
        cell, p_value = strangest_count(hits, trials, chances)
        row, kind = divmod(cell, len(kinds.names))
        where = f" {places[row]}" if by_position else ""
        count = seen(hits[row, kind], trials[row, 0], chances[row, kind], "cards")
        return Evidence(p_value, f"{kinds.names[kind].capitalize()}{where}: {count}.")

    def copies(self, fields: Mapping[str, Array]) -> Evidence | NotRun:
        """Within each run of one shoe id; with no ids, within each coup."""
        shoe = self.assumptions.shoe
        if not self.any:
            return NO_CARDS
        kinds = list(self.detail.labels().values())
        most = np.array([count_of(shoe, kind) for kind in kinds])
        if shoe.infinite:
            return NotRun("the infinite shoe holds any number")
        named = "shoe" in fields and fields["shoe"].any()
        if not named and most.min() >= len(self.digits):
            return NotRun("no column says which shoe each coup is from")
        shoes = np.cumsum(~like_above(fields["shoe count"][self.rows]), dtype=np.int32) - 1
        dealt = self.digits.values()
        kind_of = by_label(self.detail).of_digit.argmax(axis=0)
        worst: tuple[int, int, int] = (0, 0, 0)  # the excess, the shoe and the kind
        overfull, step = 0, _CELLS_AT_ONCE // len(kinds)
        for first in range(0, int(shoes[-1]) + 1, step):
            some = slice(*np.searchsorted(shoes, [first, first + step]))
            excess = np.tile(-most, min(step, int(shoes[-1]) + 1 - first))
            for digits in (each[some] for each in dealt):
                cells = (shoes[some] - first) * len(kinds) + kind_of[digits]
                excess += np.bincount(cells[digits > 0], minlength=len(excess))
            overfull += int((excess.reshape(-1, len(kinds)) > 0).any(axis=1).sum())
            number, kind = divmod(int(excess.argmax()), len(kinds))
            worst = max(worst, (int(excess.max()), first + number, kind), key=lambda each: each[0])
        if not overfull:
            return Evidence(None, "No shoe dealt more of a card than it holds.")
        too_many, number, kind = worst
        line = fields["line"][self.rows][np.searchsorted(shoes, number)]
        return Evidence(
            0.0,
            f"{overfull:,} of {shoes[-1] + 1:,} shoes dealt more of a card than they hold. From"
            f" line {line}, one dealt {kinds[kind].in_words(most[kind] + too_many)}, and it holds"
            f" {most[kind]:,}. If that is wrong, correct the number of decks, or the columns read"
            " as shoe and table.",
        )
