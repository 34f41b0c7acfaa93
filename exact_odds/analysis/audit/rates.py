"""Observed outcome rates and RTP, beside the exact ones."""

from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

import numpy as np

from exact_odds.analysis.audit.coups import Coups
from exact_odds.analysis.audit.settlement import Settlement, profits
from exact_odds.analysis.dossier import FEWEST_HITS, rarest_award
from exact_odds.analysis.edges import Analysis, BetOdds
from exact_odds.bets.bet import NOT_OFFERED, Hit
from exact_odds.bets.facts import turns_read
from exact_odds.bets.payoff import Payoff
from exact_odds.engine.arrays import Array
from exact_odds.game.coup import OUTCOMES
from exact_odds.inputs.log_cells import NO_AMOUNT

STANDARD_ERRORS = 3
WIDEST_TELLING = 0.01  # a tolerance wider than this hides errors as large as the main edges


@dataclass(frozen=True)
class Rate:
    """`verdict` is "within", "outside" or "too short to tell"."""

    observations: int
    observed: Fraction
    exact: Fraction
    tolerance: float
    verdict: str


def _rate(size: int, observed: Fraction, exact: Fraction, error: float, rarest: Fraction) -> Rate:
    tolerance = STANDARD_ERRORS * error
    verdict = "too short to tell"
    if size * rarest >= FEWEST_HITS:  # or the normal approximation cannot be trusted either way
        if abs(observed - exact) > tolerance:
            verdict = "outside"
        elif tolerance <= WIDEST_TELLING:
            verdict = "within"
    return Rate(size, observed, exact, tolerance, verdict)


def outcome_rates(coups: Coups, analysis: Analysis) -> dict[str, Rate]:
    winners = coups.logged_outcome[coups.is_new]
    size, rates = len(winners), {}
    for name, wins in zip(OUTCOMES, np.bincount(winners, minlength=3).tolist(), strict=True):
        exact = analysis.outcomes[name].probability
        error = sqrt(exact * (1 - exact) / size)
        rates[name] = _rate(size, Fraction(wins, size), exact, error, min(exact, 1 - exact))
    return rates


def _rtp(odds: BetOdds, stakes: Array, observed: Fraction, exact: Fraction) -> Rate:
    weights = stakes / stakes.sum(dtype=float)
    error = odds.standard_deviation * sqrt(np.square(weights).sum())
    rarest = rarest_award(odds)
    return _rate(len(stakes), observed, exact, error, rarest.probability if rarest else Fraction(1))


def _total(amounts: Array) -> int:
    """A sum that may not fit int64."""
    return (int((amounts >> 32).sum()) << 32) + int((amounts & (2**32 - 1)).sum())


def logged_rtps(settlement: Settlement, analysis: Analysis) -> dict[str, Rate]:
    """Per bet, from the rows where it alone was staked."""
    rates = {}
    for key, rows, all_stakes, _ in settlement.book.wagers:
        alone = (settlement.staked[rows] == all_stakes) & (settlement.profit[rows] != NO_AMOUNT)
        if key not in analysis.bets or not alone.any():
            continue
        stakes, odds = all_stakes[alone], analysis.bets[key]
        exact, terms = odds.rtp, analysis.assumptions.terms
        if terms.chip:  # then each stake has an RTP of its own
            bet = analysis.assumptions.bets[key]
            wins = (
                profits(bet, terms, stakes, np.full(len(stakes), at))
                for at in range(len(odds.lines))
            )
            nets = (Fraction(_total(each), _total(stakes)) for each in wins)
            chances = (line.probability for line in odds.lines)
            exact = 1 + Payoff.from_chances(zip(nets, chances, strict=True)).mean
        observed = 1 + Fraction(_total(settlement.profit[rows[alone]]), _total(stakes))
        rates[key] = _rtp(odds, stakes, observed, exact)
    return rates


def flat_rtps(coups: Coups, analysis: Analysis) -> dict[str, Rate]:
    """Per bet, had one unit been staked on every coup."""
    rates = {}
    for key, odds in analysis.bets.items():
        bet = analysis.assumptions.bets[key]
        if (
            max(turns_read(bet.selector), default=0) > 3
        ):  # the coups that show it are no fair sample
            continue
        rows = np.flatnonzero(coups.is_new & coups.can_settle(bet))
        lines = coups.values_of(bet.selector, rows, analysis.assumptions.tableau)
        counts = np.bincount(lines[lines != NOT_OFFERED]).tolist()
        hits: dict[Hit, int] = {(line, 1): count for line, count in enumerate(counts)}
        if (seen := analysis.assumptions.terms.payoff(bet, hits)).total:
            rates[key] = _rtp(odds, np.ones(seen.total), 1 + seen.mean, odds.rtp)
    return rates
