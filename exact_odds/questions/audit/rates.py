"""Compares a log's outcome rates and RTP (return to player) with the exact ones."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Annotated

import numpy as np

from exact_odds.bets.bet import NOT_OFFERED, Hit, is_shown_by_every_coup
from exact_odds.bets.settlement import Payoff
from exact_odds.document.analysis import Analysis
from exact_odds.document.figures import Share
from exact_odds.logs.cells import NO_AMOUNT, UNIT
from exact_odds.logs.coups import LoggedCoups
from exact_odds.logs.settlement import Settlement, profits
from exact_odds.numeric import Array
from exact_odds.pricing.odds import FEWEST_HITS, BetOdds, hits_of, rarest_award

STANDARD_ERRORS = 3
WIDEST_TELLING = 0.01  # a tolerance wider than this hides errors as large as the main edges


@dataclass(frozen=True)
class Rate:
    """An observed rate beside the exact one: "within", "outside" or "too short to tell"."""

    observations: int
    observed: Annotated[Fraction, Share]
    exact: Annotated[Fraction, Share]
    tolerance: Annotated[float, Share]
    verdict: str


def _rate(size: int, observed: Fraction, exact: Fraction, error: float, hits: float) -> Rate:
    """Judge a rate by its standard `error`. The rarest result is expected `hits` times."""
    tolerance = STANDARD_ERRORS * error
    verdict = "too short to tell"
    if hits >= FEWEST_HITS:  # or the normal approximation cannot be trusted either way
        if abs(observed - exact) > tolerance:
            verdict = "outside"
        elif tolerance <= WIDEST_TELLING:
            verdict = "within"
    return Rate(size, observed, exact, tolerance, verdict)


def outcome_rates(coups: LoggedCoups, analysis: Analysis) -> dict[str, Rate]:
    winners = coups.logged_outcome[coups.is_new]
    size, rates = len(winners), {}
    counts = np.bincount(winners, minlength=3).tolist()
    for name, wins in zip(coups.game.outcomes, counts, strict=True):
        exact = analysis.outcomes[name].probability
        error = sqrt(exact * (1 - exact) / size)
        rarer_hits = size * float(min(exact, 1 - exact))
        rates[name] = _rate(size, Fraction(wins, size), exact, error, rarer_hits)
    return rates


def _rtp(
    odds: BetOdds,
    stakes: Array,
    observed: Fraction,
    exact: Fraction,
    deviation: float | None = None,
) -> Rate:
    """Judge a bet's RTP, given its stake on each coup. Unequal stakes count as fewer coups."""
    effective = 1 / np.square(stakes / stakes.sum(dtype=float)).sum()
    error = (deviation or odds.standard_deviation) / sqrt(effective) / float(1 + odds.fee)
    rarest = rarest_award(odds)
    hits = round(effective) * float(rarest.probability if rarest else 1)
    return _rate(len(stakes), observed, exact, error, hits)


def _total(amounts: Array) -> int:
    """Add up an array of integers exactly, even if the sum is too large for int64."""
    return (int((amounts >> 32).sum()) << 32) + int((amounts & (2**32 - 1)).sum())


def _at_these_stakes(key: str, stakes: Array, analysis: Analysis) -> tuple[Fraction, float]:
    """Find the mean and the deviation of a bet's net per unit, with each win rounded and capped."""
    assumptions, staked = analysis.assumptions, _total(stakes)
    bet, weighted = assumptions.bets[key], []
    sizes, counts = np.unique(stakes, return_counts=True)
    means, squares = np.zeros((2, len(sizes)))
    hits = hits_of(key, assumptions, assumptions.shoe)
    hits = {hit: weight for hit, weight in hits.items() if hit[0] != NOT_OFFERED}
    total = sum(hits.values())
    for (line, multiple), weight in hits.items():
        wins = profits(bet, assumptions.terms, sizes, np.full(len(sizes), line), multiple)
        weighted.append((Fraction(wins.astype(object) @ counts.astype(object), staked), weight))
        means += weight / total * wins
        squares += weight / total * np.square(wins, dtype=float)
    variance = counts @ (squares - means**2) / (counts @ np.square(sizes, dtype=float))
    return Payoff(weighted).mean - bet.fee, sqrt(max(variance, 0))


def logged_rtps(settlement: Settlement, analysis: Analysis) -> dict[str, Rate]:
    """Judge each bet's logged RTP, from the rows on which no other bet was staked."""
    rates = {}
    for key, rows, all_stakes, _ in settlement.book.wagers:
        alone = (settlement.staked[rows] == all_stakes) & (settlement.profit[rows] != NO_AMOUNT)
        if key not in analysis.bets or not alone.any():
            continue
        stakes, odds = all_stakes[alone], analysis.bets[key]
        exact, deviation, terms = odds.rtp, None, analysis.assumptions.terms
        if terms.chip or terms.max_win:  # then each stake has an RTP of its own
            mean, spread = _at_these_stakes(key, stakes, analysis)
            exact, deviation = odds.rtp_of(mean), spread if terms.max_win else None
        observed = odds.rtp_of(Fraction(_total(settlement.profit[rows[alone]]), _total(stakes)))
        by_coup = np.bincount(settlement.book.coups.first_row[rows[alone]], stakes)
        rates[key] = _rtp(odds, by_coup[by_coup > 0], observed, exact, deviation)
    return rates


def flat_rtps(coups: LoggedCoups, analysis: Analysis) -> dict[str, Rate]:
    """Judge the RTP that each bet would have had with one unit staked on every coup."""
    rates = {}
    for key, odds in analysis.bets.items():
        bet = analysis.assumptions.bets[key]
        if bet.multipliers or not is_shown_by_every_coup(bet, coups.tableau):
            continue
        rows = np.flatnonzero(coups.is_new & coups.can_settle(bet))
        lines = coups.values_of(bet.selector, rows)
        counts = np.bincount(lines[lines != NOT_OFFERED]).tolist()
        hits: dict[Hit, int] = {(line, 1): count for line, count in enumerate(counts)}
        if (seen := analysis.assumptions.terms.payoff(bet, hits)).total:
            rates[key] = _rtp(odds, np.ones(seen.total), odds.rtp_of(seen.mean), odds.rtp)
    return rates


@dataclass(frozen=True)
class Net:
    """What all the bettors staked and won. What to expect is None if a bet has no fixed odds."""

    staked: Fraction
    net: Fraction
    expectation: Fraction | None
    standard_deviation: float | None  # with the stakes as given, and bets on one coup added up


def bettors_net(settlement: Settlement, analysis: Analysis) -> Net | None:
    if not settlement.roles_checked:
        return None
    book, known = settlement.book, settlement.profit != NO_AMOUNT
    if not (staked := Fraction(_total(settlement.staked[known]), UNIT)):
        return None
    net = Fraction(_total(settlement.profit[known]), UNIT)
    if any(wagers.key not in analysis.bets for wagers in book.wagers):
        return Net(staked, net, None, None)
    expectation, spread = Fraction(0), np.zeros(len(known))
    for key, rows, stakes, _ in book.wagers:
        odds, counted = analysis.bets[key], stakes[known[rows]]
        mean, deviation = -odds.house_edge, odds.standard_deviation
        if analysis.assumptions.terms.max_win and len(counted):
            mean, deviation = _at_these_stakes(key, counted, analysis)
        expectation += mean * Fraction(_total(counted), UNIT)
        deviations = stakes * known[rows] * (deviation / UNIT)
        spread += np.bincount(book.coups.first_row[rows], deviations, len(known))
    return Net(staked, net, expectation, sqrt(np.square(spread).sum()))
