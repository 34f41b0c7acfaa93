"""Turns sums over shoes into estimates and standard errors. Each shoe is one observation."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np

from exact_odds.document.figures import Share
from exact_odds.numeric import Array
from exact_odds.sessions.tails import WinningWalk

# The columns of totals for a shoe. From NETS on, each is the expected coups that give one net.
SHOES, COUPS, SHOES_BET_ON, PLACED, GAIN, NETS = range(6)
# A play with many nets has other columns from there on: the expected sums of the net, its square
# and its cube, and the stakes bet.
POWERS = (1, 2, 3)
STAKED = NETS + len(POWERS)
# A few shoes hold most of the gain. A small sample lacks them, and so understates its error.
LEAST_SHOES = 100


@dataclass(frozen=True)
class Estimate:
    """A simulated figure and its standard error. Either is None if too little was observed."""

    estimate: float | None
    standard_error: float | None

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(part and part * factor for part in (self.estimate, self.standard_error)))


def estimate_of(figure: Estimate | None) -> float:
    """The figure's estimate, or 0 if it has none."""
    return (figure and figure.estimate) or 0.0


@dataclass(frozen=True)
class PlayFigures:
    """What one way of playing wins and risks.

    The first four figures are for the bet alone, in units. The rest are in money, with any wagers.
    """

    bet_frequency: Annotated[Estimate, "Coups bet on", Share]
    average_expectation: Annotated[Estimate, "Average expectation per unit", Share]
    units_per_100_coups: Annotated[Estimate, "Units won per 100 coups"]
    units_per_shoe: Annotated[Estimate, "Units won per shoe"]
    net_per_shoe: Annotated[Estimate, "Net per shoe, in money"]
    net_per_hour: Annotated[Estimate | None, "Net per hour"]
    standard_deviation: Annotated[Estimate | None, "Standard deviation of a coup"]
    n0: Annotated[Estimate | None, "N0, in coups"]
    desirability_index: Annotated[Estimate | None, "Desirability index"]
    score: Annotated[Estimate | None, "SCORE"]
    ruin: Annotated[Estimate | None, "Chance of ruin", Share]
    bankroll_needed: Annotated[Estimate | None, "Bankroll needed"]
    shoes_bet_on: int


class Purse(NamedTuple):
    """What was asked about money, beyond the win."""

    bankroll: Fraction | None = None
    risk: Fraction | None = None
    pace: Fraction | None = None


def moments(columns: Array) -> Array:
    """Sum the product of every two columns over the shoes, which lie along the last axis."""
    return np.asarray(np.einsum("...is,...js->...ij", columns, columns))  # BLAS rounds by machine


def _estimate(sums: Array, value: float, slopes: Array) -> Estimate:
    """Attach a standard error to `value`, given its `slopes` with respect to the totals.

    This is the delta method, for a figure that stays the same if every total is doubled.
    """
    shoes = float(sums[SHOES, SHOES])
    is_of_bets = slopes[PLACED:].any()
    if sums[SHOES, SHOES_BET_ON if is_of_bets else SHOES] < LEAST_SHOES:
        return Estimate(float(value), None)
    scatter = float((slopes[:, None] * sums * slopes).sum())
    return Estimate(float(value), sqrt(max(scatter, 0) * shoes / (shoes - 1)))


def ratio(sums: Array, top: int, bottom: int, scale: int = 1) -> Estimate:
    """Estimate `scale` times the total of the column `top`, divided by that of `bottom`."""
    if not (total := sums[SHOES, bottom]):
        return Estimate(None, None)
    value, slopes = scale * sums[SHOES, top] / total, np.zeros(len(sums))
    slopes[top], slopes[bottom] = scale / total, -value / total
    return _estimate(sums, value, slopes)


def figures_of(
    sums: Array,
    nets: Sequence[Fraction],
    outlay: Fraction,
    purse: Purse,
    coups_by_net: Array | None = None,
) -> PlayFigures:
    """Estimate a play's figures. `outlay` is the most that one coup takes.

    With `coups_by_net`, the sums have columns for the powers of the net, and not one for each net.
    """
    amounts, (shoes, coups) = np.array(nets, float), sums[SHOES, [SHOES, COUPS]]
    by_powers = coups_by_net is not None
    chances = np.maximum((sums[SHOES, NETS:] if coups_by_net is None else coups_by_net) / coups, 0)

    def slopes_for(by_net: Array) -> Array:
        """Convert a slope for each net to one for each column."""
        if not by_powers:
            return np.concatenate([np.zeros(NETS), by_net])
        # The fit is exact for the mean and the variance, and very close for ruin.
        scale, weights = max(abs(amounts).max(), 1e-9) ** np.array([0, *POWERS]), np.sqrt(chances)
        powers = amounts[:, None] ** np.array([0, *POWERS]) / scale
        fit = np.linalg.lstsq(powers * weights[:, None], by_net * weights)[0] / scale
        slopes = np.zeros(len(sums))
        slopes[COUPS], slopes[NETS:STAKED] = fit[0], fit[1:]
        return slopes

    def estimate(value: float, influence: Array) -> Estimate:
        """Add an error, given how far one more coup of each net moves `value`, times the coups."""
        return _estimate(sums, value, slopes_for(influence / coups))

    mean = float((chances * amounts).sum())
    on_mean = amounts - mean
    variance = float((chances * on_mean**2).sum())
    on_deviation = (on_mean**2 / (variance or 1) - 1) / 2  # as a share of it
    if by_powers:
        per_shoe, per_coup = ratio(sums, NETS, SHOES), ratio(sums, NETS, COUPS)
    else:
        by_shoe = np.concatenate([[-mean * coups / shoes], np.zeros(NETS - 1), amounts]) / shoes
        per_shoe, per_coup = _estimate(sums, mean * coups / shoes, by_shoe), estimate(mean, on_mean)
    deviation = estimate(sqrt(variance), sqrt(variance) * on_deviation) if nets else None
    n0 = index = score = needed = None
    ruin = None if purse.bankroll is None or not nets else Estimate(1.0 if variance else 0.0, None)
    if mean > 0 and variance:
        sharpe, on_sharpe = mean / sqrt(variance), on_mean / mean - on_deviation
        n0 = estimate(sharpe**-2, sharpe**-2 * -2 * on_sharpe)
        index = estimate(1000 * sharpe, 1000 * sharpe * on_sharpe)
        score = estimate(1e6 * sharpe**2, 1e6 * sharpe**2 * 2 * on_sharpe)
        walk = WinningWalk(dict(zip(nets, chances.tolist(), strict=True)))
        if purse.bankroll is not None and purse.bankroll >= outlay:
            chance = walk.ruin(purse.bankroll - outlay)
            ruin = estimate(chance, -chance * float(purse.bankroll) * walk.rate * walk.influence)
        if purse.risk is not None:
            money = float(outlay + walk.cushion_for(float(purse.risk)))
            needed = estimate(money, -money * walk.influence)
    return PlayFigures(
        bet_frequency=ratio(sums, PLACED, COUPS),
        average_expectation=ratio(sums, GAIN, STAKED if by_powers else PLACED),
        units_per_100_coups=ratio(sums, GAIN, COUPS, scale=100),
        units_per_shoe=ratio(sums, GAIN, SHOES),
        net_per_shoe=per_shoe,
        net_per_hour=None if purse.pace is None else per_coup.times(float(purse.pace)),
        standard_deviation=deviation,
        n0=n0,
        desirability_index=index,
        score=score,
        ruin=ruin,
        bankroll_needed=needed,
        shoes_bet_on=int(sums[SHOES, SHOES_BET_ON]),
    )
