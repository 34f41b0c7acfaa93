"""What each bet was worth when it was placed, on the cards still unseen in its shoe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exact_odds.bets.bet import detail_needed, pays_amounts
from exact_odds.engine.arrays import Array
from exact_odds.game.cards import BY_VALUE, DECK, Detail, finest
from exact_odds.game.shoe import DRAW_SIZE
from exact_odds.logs import Log
from exact_odds.logs.cells import UNIT
from exact_odds.logs.coups import PLACES
from exact_odds.logs.wagers import Wagers
from exact_odds.pricing.many_shoes import Pricer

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


def as_placed(log: Log, wagers: Sequence[Wagers]) -> AsPlaced | str:
    """Or why it cannot be told. Wins are taken as unrounded."""
    assumptions = log.assumptions._replace(
        bets={each.key: log.assumptions.bets[each.key] for each in wagers},
        terms=log.assumptions.terms._replace(stake=None, chip=None),
    )
    detail = finest(map(detail_needed, assumptions.bets.values()))
    if not log.shows_coups:
        return "the file shows no cards"
    if "shoe" not in log.fields:
        return "the log has no shoe column"
    if assumptions.shoe.infinite:
        return "the infinite shoe never changes"
    if not log.coups.known_to(detail).all():
        return f"some coups lack {BY_VALUE.lacks(detail) or 'their cards'}"
    if any(map(pays_amounts, assumptions.bets.values())):
        return "a bet pays fixed amounts"
    if any(log.lacks_coups_before(each.rows) for each in wagers):
        return "the coups' numbers show that some are missing before a bet"
    log.require_order()
    unseen, coup_of = _unseen(log, detail), np.cumsum(log.coups.is_new) - 1
    if unseen.min() < 0 or unseen.sum(axis=1).min() < DRAW_SIZE:
        return "a shoe in the log deals more cards than the stated shoe holds"
    bets, raised = {}, {}
    for key, rows, stakes, _ in wagers:
        pricer = Pricer(assumptions._replace(bets={key: assumptions.bets[key]}), detail)
        shoes = unseen[coup_of[rows]]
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


def _unseen(log: Log, detail: Detail) -> Array:
    """The cards left in its shoe before each coup, by label."""
    coups, labels = np.flatnonzero(log.coups.is_new), list(detail.labels().values())
    label_of = np.array([labels.index(detail.blur(card)) for card in DECK])
    dealt = np.zeros((len(coups), len(labels)), np.int32)
    for digits in log.coups.from_shoe(coups).values():
        np.add.at(dealt, (np.flatnonzero(digits), label_of[PLACES[digits[digits > 0]]]), 1)
    before, shoes = dealt.cumsum(axis=0, dtype=np.int32) - dealt, log.fields["shoe count"][coups]
    whole = np.bincount(label_of, log.assumptions.shoe.counts).astype(np.int64)
    return np.asarray(whole - before + before[np.searchsorted(shoes, shoes)])
