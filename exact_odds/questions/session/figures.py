"""A session's figures, from the distribution of its final net."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple, TypedDict, cast

from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.odds import bet_odds, stake_lost
from exact_odds.sessions.blocks import LOOSEST
from exact_odds.sessions.ending import ZERO, Bar, Ending, histogram
from exact_odds.sessions.methods import in_fractions, ways_to_shrink
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tier, Tiers, flat_rate

PERCENTILES = (1, 5, 50, 95, 99)
_ENDLESS = (
    "expectation",
    "variance",
    "likely_range",
    "expected_coups",
    "expected_staked",
    "break_even_rebate",
    "rolling_cost",
)


class Asked(NamedTuple):
    risk: Fraction | None
    result: Fraction | None
    tiers: Tiers
    rolling: Fraction | None


@dataclass(frozen=True)
class SessionFigures:
    """Of the final net, before any rebate. A figure is None if its option was left out, or
    if it has no finite value or no known bound.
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
        """Wald's identity: whatever the system, each multiple staked has the same expectation."""
        return ending.multiples * per_coup[0] + ending.on_second_side * (per_coup[-1] - per_coup[0])

    expectation, zero = in_all([payoff.mean for payoff in play.payoffs]), Fraction(0)
    variance: Enclosed | None = ending.coups * (play.payoff.variance * play.first_multiple**2)
    if not play.is_steady or play.bankroll is not None or play.goal is not None:
        variance = ending.variance(expectation)
    placed = [
        [
            (amount * (odds := bet_odds(key, each)).offer_frequency, odds)
            for key, amount in each.wagers.items()
        ]
        for each in by_side
    ]
    rolled = in_all(
        [sum((amount * stake_lost(odds) for amount, odds in own), zero) for own in placed]
    ) * (asked.rolling or 0)
    is_flat_rate = flat_rate(asked.tiers) is not None
    is_never_even = ending.origin % ending.unit or play.cannot_end_between(zero, zero)
    found = SessionFigures(
        expectation=expectation,
        ahead=ZERO if play.is_above_reach(play.unit) else ending.chance(low=zero, ends="(]"),
        even=ZERO if is_never_even else ending.chance(zero, zero),
        behind=ending.chance(high=zero, ends="[)") if play.nets[0] < 0 else ZERO,
        ruin=ending.ruin,
        goal=ending.goal,
        expected_coups=ending.coups,
        expected_staked=ending.multiples * sum(amount for amount, _ in placed[0]),
        **_tails(ending, play, asked.result),
        rebate_cost=expected_rebate(ending, asked.tiers) if asked.tiers else None,
        break_even_rebate=((expectation + rolled) * -1).over(ending.expected_loss)
        if is_flat_rate
        else None,
        rolling_cost=None if asked.rolling is None else rolled,
        variance=variance
        if variance and variance.bound <= variance.value / 10 + play.unit**2
        else None,
        likely_range=ending.likely_range(Fraction(1, 20)),
        percentiles=_percentiles(ending),
        bankroll_needed=None if asked.risk is None else play.bankroll,
        histogram=histogram(ending, play.goal),
    )
    if ending.for_ever_from is not None:
        found = replace(found, **dict.fromkeys(_ENDLESS, cast(Any, None)))
    _refuse_what_says_nothing(found, play)
    return found


def _percentiles(ending: Ending) -> dict[str, Fraction | None]:
    nets = {str(level): ending.percentile(Fraction(level, 100)) for level in PERCENTILES}
    if (top := ending.for_ever_from) is None:
        return nets
    return {level: None if net is None or net >= top else net for level, net in nets.items()}


class _Tails(TypedDict):
    at_least: Enclosed | None
    at_most: Enclosed | None


def _tails(ending: Ending, play: Play, result: Fraction | None) -> _Tails:
    """A bound alone cannot say "impossible"."""
    if result is None:
        return {"at_least": None, "at_most": None}
    if play.is_above_reach(result):
        return {"at_least": Enclosed(0), "at_most": Enclosed(1)}
    if play.is_below_reach(result):
        return {"at_least": Enclosed(1), "at_most": Enclosed(0)}
    if ending.for_ever_from is not None:
        result = min(result, ending.for_ever_from - ending.unit / 2)
    return {"at_least": ending.chance(low=result), "at_most": ending.chance(high=result)}


def _refuse_what_says_nothing(found: SessionFigures, play: Play) -> None:
    for name in ("expectation", "rebate_cost", "ahead", "behind"):
        figure: Enclosed | None = getattr(found, name)
        is_chance = name in ("ahead", "behind")
        if figure and figure.bound > (
            LOOSEST if is_chance else max(abs(figure.value), play.wagered)
        ):
            raise LimitError.phrased(
                "the error bound of {} is too wide to be of use. Try {}.",
                name,
                ways_to_shrink(play),
            )


def expected_rebate(ending: Ending, tiers: Tiers) -> Enclosed:
    rises = pairwise([Tier(Fraction(0), Fraction(0)), *tiers])
    return sum(
        (ending.expected_loss_from(t.loss) * (t.rate - below.rate) for below, t in rises), ZERO
    )
