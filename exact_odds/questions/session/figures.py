"""Works out the figures of a session from the distribution of its final net."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import sqrt
from typing import NamedTuple

from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import bet_odds, stake_lost
from exact_odds.sessions.blocks import LOOSEST
from exact_odds.sessions.ending import ZERO, Bar, Ending, histogram
from exact_odds.sessions.methods import in_fractions, ways_to_shrink
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tiers, flat_rate

PERCENTILES = (1, 5, 50, 95, 99)


class Asked(NamedTuple):
    risk: Fraction | None
    result: Fraction | None
    tiers: Tiers
    rolling: Fraction | None


@dataclass(frozen=True)
class SessionFigures:
    """The figures of a session's final net, before any rebate.

    A figure is None if its option was left out, or if it has no finite value or no known bound.
    """

    expectation: Enclosed | None
    ahead: Enclosed
    even: Enclosed
    behind: Enclosed
    ruin: Enclosed
    goal: Enclosed
    expected_coups: Enclosed | None
    expected_staked: Enclosed | None
    at_least: Enclosed | None
    at_most: Enclosed | None
    rebate_cost: Enclosed | None
    break_even_rebate: Enclosed | None
    rolling_cost: Enclosed | None
    variance: Enclosed | None
    likely_range: tuple[Fraction, Fraction] | None  # holds at least 90% of sessions
    percentiles: Mapping[str, Fraction | None]
    bankroll_needed: Fraction | None
    histogram: tuple[Bar, ...] = field(repr=False)

    @property
    def standard_deviation(self) -> float | None:
        return sqrt(max(self.variance.decimal, 0)) if self.variance else None


def figures_of(
    ending: Ending, play: Play, by_side: Sequence[Assumptions], asked: Asked
) -> SessionFigures:
    # A tie, as in a fair game, is one that only fractions settle.
    is_tight = ending.slack.missing < Fraction(1, 10**9) and ending.for_ever_from is None
    if is_tight and None in _percentiles(ending).values():
        ending = in_fractions(play) or ending

    def in_all(per_coup: Sequence[Fraction]) -> Enclosed:
        """Turn each side's mean for one coup into the session's mean, by Wald's identity."""
        return ending.multiples * per_coup[0] + ending.on_second_side * (per_coup[-1] - per_coup[0])

    expectation, zero = in_all([payoff.mean for payoff in play.payoffs]), Fraction(0)
    variance: Enclosed | None = ending.coups * (play.payoff.variance * play.first_multiple**2)
    if not play.is_steady or play.has_barriers:
        variance = ending.variance(expectation)
    if variance and variance.bound > variance.value / 10 + play.unit**2:
        variance = None
    staked, lost = zip(*map(_staked_and_lost, by_side), strict=True)
    rolled = in_all(lost) * (asked.rolling or 0)
    break_even = None
    if flat_rate(asked.tiers) is not None:
        break_even = ((expectation + rolled) * -1).over(ending.expected_loss)
    at_least, at_most = (None, None) if asked.result is None else _tails(ending, play, asked.result)
    is_never_even = ending.origin % ending.unit or play.cannot_end_between(zero, zero)
    figures = SessionFigures(
        expectation=expectation,
        ahead=ZERO if play.is_above_reach(play.unit) else ending.chance(low=zero, ends="(]"),
        even=ZERO if is_never_even else ending.chance(zero, zero),
        behind=ending.chance(high=zero, ends="[)") if play.nets[0] < 0 else ZERO,
        ruin=ending.ruin,
        goal=ending.goal,
        expected_coups=ending.coups,
        expected_staked=ending.multiples * staked[0],
        at_least=at_least,
        at_most=at_most,
        rebate_cost=_expected_rebate(ending, asked.tiers) if asked.tiers else None,
        break_even_rebate=break_even,
        rolling_cost=None if asked.rolling is None else rolled,
        variance=variance,
        likely_range=ending.likely_range(Fraction(1, 20)),
        percentiles=_percentiles(ending),
        bankroll_needed=None if asked.risk is None else play.bankroll,
        histogram=histogram(ending, play.goal),
    )
    if ending.for_ever_from is not None:  # a bettor who wins without end has no finite averages
        figures = replace(figures, expectation=None, variance=None, likely_range=None)
        figures = replace(figures, expected_coups=None, expected_staked=None)
        figures = replace(figures, break_even_rebate=None, rolling_cost=None)
    _refuse_wide_bounds(figures, play)
    return figures


def _staked_and_lost(assumptions: Assumptions) -> tuple[Fraction, Fraction]:
    """The average amount that the wagers stake on one coup, and the average stake lost."""
    staked = lost = Fraction(0)
    for key, amount in assumptions.wagers.items():
        odds = bet_odds(key, assumptions)
        staked += amount * odds.offer_frequency
        lost += amount * odds.offer_frequency * stake_lost(odds)
    return staked, lost


def _percentiles(ending: Ending) -> dict[str, Fraction | None]:
    nets = {str(level): ending.percentile(Fraction(level, 100)) for level in PERCENTILES}
    if (top := ending.for_ever_from) is None:
        return nets
    return {level: None if net is None or net >= top else net for level, net in nets.items()}


def _tails(ending: Ending, play: Play, result: Fraction) -> tuple[Enclosed, Enclosed]:
    """The chances of ending at `result` or more, and at `result` or less."""
    # These are settled by the rules, since an error bound alone can never say "impossible".
    if play.is_above_reach(result):
        return Enclosed(0), Enclosed(1)
    if play.is_below_reach(result):
        return Enclosed(1), Enclosed(0)
    if ending.for_ever_from is not None:
        result = min(result, ending.for_ever_from - ending.unit / 2)
    return ending.chance(low=result), ending.chance(high=result)


def _refuse_wide_bounds(figures: SessionFigures, play: Play) -> None:
    amounts = [amount for amount in (figures.expectation, figures.rebate_cost) if amount]
    is_vague = any(amount.bound > max(abs(amount.value), play.wagered) for amount in amounts)
    if is_vague or max(figures.ahead.bound, figures.behind.bound) > LOOSEST:
        fix = ways_to_shrink(play)
        raise LimitError.phrased("this session is too large to compute accurately. Try {}.", fix)


def _expected_rebate(ending: Ending, tiers: Tiers) -> Enclosed:
    cost, rate_below = ZERO, Fraction(0)
    for loss, rate in tiers:
        cost += ending.expected_loss_from(loss) * (rate - rate_below)
        rate_below = rate
    return cost
