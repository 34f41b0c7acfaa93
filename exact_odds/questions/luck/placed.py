"""What each bet was worth when it was placed, on the cards still unseen in its shoe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact_odds.bets.bet import detail_needed, pays_amounts
from exact_odds.engine.arrays import Array
from exact_odds.game.cards import BY_VALUE, DECK, Detail, finest
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.pricing.many_shoes import Pricer
from exact_odds.questions.audit.coups import PLACES
from exact_odds.questions.audit.grouping import in_order_dealt, like_above
from exact_odds.questions.audit.logs.cells import UNIT
from exact_odds.questions.audit.wagers import Book, Wagers

_FEWEST_RAISED = 10


@dataclass(frozen=True)
class BetAsPlaced:
    count: int
    staked: Fraction
    expectation: float


@dataclass(frozen=True)
class AsPlaced:
    expectation: float
    bets: Mapping[str, BetAsPlaced]
    raised: Mapping[str, tuple[Fraction, BetAsPlaced]]  # the best stake from which up bets gain


def as_placed(book: Book, wagers: Sequence[Wagers]) -> AsPlaced | str:
    """Or why it cannot be told. Wins are taken as unrounded."""
    assumptions = book.assumptions._replace(
        bets={each.key: book.assumptions.bets[each.key] for each in wagers},
        terms=book.assumptions.terms._replace(stake=None, chip=None),
    )
    detail = finest(map(detail_needed, assumptions.bets.values()))
    if "shoe" not in book.log.fields:
        return "the log has no shoe column"
    if assumptions.shoe.infinite:
        return "the infinite shoe never changes"
    if not book.coups.known_to(detail).all():
        return f"some coups lack {BY_VALUE.lacks(detail) or 'their cards'}"
    if any(map(pays_amounts, assumptions.bets.values())):
        return "a bet pays fixed amounts"
    coups, skips = in_order_dealt(book.log, np.flatnonzero(book.coups.is_new), shoe_by_shoe=True)
    if skips:
        return "the coups' numbers show that many are missing"
    place_of = np.zeros(len(book.coups.lines), int)
    place_of[coups] = np.arange(len(coups))
    unseen = _unseen(book, coups, detail)
    if unseen.min() < 0 or unseen.sum(axis=1).min() < DRAW_SIZE:
        return "a shoe in the log deals more cards than the stated shoe holds"
    bets, raised = {}, {}
    for key, rows, stakes, _ in wagers:
        pricer = Pricer(assumptions._replace(bets={key: assumptions.bets[key]}), detail)
        shoes = unseen[place_of[book.coups.first_row[rows]]]
        edges = np.array([edge or 0 for edge in pricer.payoffs(shoes)[key].nearest_edges()])
        bets[key] = _summed(stakes, edges)
        # A counter may hide among small bets on every coup.
        levels, level_of = np.unique(stakes, return_inverse=True)
        least = levels[np.bincount(level_of, edges * stakes)[::-1].cumsum()[::-1].argmin()]
        large = _summed(stakes[stakes >= least], edges[stakes >= least])
        if large.expectation > 0 and large.count >= _FEWEST_RAISED:
            raised[key] = Fraction(int(least), UNIT), large
    return AsPlaced(sum(bet.expectation for bet in bets.values()), bets, raised)


def _summed(stakes: Array, edges: Array) -> BetAsPlaced:
    staked = Fraction(sum(stakes.tolist()), UNIT)
    return BetAsPlaced(len(stakes), staked, -float((edges * stakes).sum()) / UNIT)


def _unseen(book: Book, coups: Array, detail: Detail) -> Array:
    """Before each coup, by label. A shoe is a run of coups, at one table, with one id."""
    fields, labels = book.log.fields, list(detail.labels().values())
    label_of = np.array([labels.index(detail.blur(card)) for card in DECK])
    ids = fields["shoe"][coups]
    take_turns = like_above(ids).mean() < 0.9  # then each shoe is at a table of its own
    tables = fields["table"][coups] if "table" in fields else ids * take_turns
    order = np.argsort(tables, kind="stable")
    dealt = np.zeros((len(coups), len(labels)), np.int32)
    for digits in book.coups.from_shoe(coups[order]).values():
        np.add.at(dealt, (np.flatnonzero(digits), label_of[PLACES[digits[digits > 0]]]), 1)
    before = dealt.cumsum(axis=0, dtype=np.int32) - dealt
    goes_on = like_above(ids[order]) & like_above(tables[order])
    seen = before - before[np.maximum.accumulate(np.arange(len(coups)) * ~goes_on)]
    whole = np.bincount(label_of, book.assumptions.shoe.counts).astype(np.int64)
    return np.asarray(whole - seen[np.argsort(order)])
