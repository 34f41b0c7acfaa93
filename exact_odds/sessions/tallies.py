"""What a session stepped in doubles adds up on the way, and what bounds the states it dropped."""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt

from exact_odds.enclosed import Enclosed
from exact_odds.engine.arrays import Array
from exact_odds.sessions.blocks import too_large
from exact_odds.sessions.ending import ZERO, Ending, Slack
from exact_odds.sessions.play import Play
from exact_odds.sessions.systems import Ladder
from exact_odds.sessions.unending import Bounds, bounds_of

_MOST_EXACT_STEPS = 300_000


@dataclass
class Tallies:
    """Expected values, but for the last three."""

    ruin: float = 0.0
    goal: float = 0.0
    coups: float = 0.0
    multiples: float = 0.0
    on_second_side: float = 0.0
    dropped: float = 0.0
    dropped_wins: float = 0.0  # in units: what the dropped states had won, or more
    farthest: int = 0  # in units: no dropped state was farther from 0
    largest: Fraction = Fraction(0)  # multiple that was staked
    operations: int = 0  # deep

    def ending(self, play: Play, places: Array, weights: Array) -> Ending:
        slack = Slack.of_doubles(self.operations + len(weights) + 5, self.dropped)
        most = play.largest_multiple or (None if self.dropped else self.largest)
        bounds = self._bounds(play, most, slack)
        has_barriers = play.bankroll is not None or play.goal is not None
        found = Ending(
            places,
            weights,
            play.unit,
            slack,
            bounds.reach,
            slack.enclose(self.coups, bounds.coups) if has_barriers else Enclosed(play.coups or 0),
            multiples=slack.enclose(self.multiples, bounds.multiples),
            on_second_side=slack.enclose(self.on_second_side, bounds.multiples)
            if play.sides
            else ZERO,
            ruin=ZERO if play.bankroll is None else slack.enclose(self.ruin),
            goal=ZERO if play.goal is None else slack.enclose(self.goal),
        )
        if most is not None:
            return found
        return (
            replace(found, reach_is_of_losses=True) if has_barriers else _with_moments(found, play)
        )

    def _bounds(self, play: Play, most: Fraction | None, slack: Slack) -> Bounds:
        """Of what the dropped states would still have done, on average."""
        if play.coups is None or most is not None:
            bounds = bounds_for(play, most or Fraction(0))
        else:
            bounds = Bounds(play.bankroll or Fraction(0), Fraction(play.coups), Fraction(10**200))
        if play.coups and most is not None and self.dropped:
            spread = isqrt(int(play.coups * max(each.variance for each in play.payoffs))) + 1
            drift = play.coups * max(abs(each.mean) for each in play.payoffs)
            reach = self.farthest * play.unit + most * (spread + drift)
            bounds = bounds._replace(reach=min(bounds.reach, reach))
        if spends_its_bankroll(play):  # Wald: each multiple staked costs its edge
            wins = 2 * Fraction(self.dropped_wins) * play.unit / slack.missing
            affordable = ((play.bankroll or 0) + wins) / -play.least_drift
            bounds = bounds._replace(multiples=min(bounds.multiples, affordable))
        return bounds


def bounds_for(play: Play, multiple: Fraction) -> Bounds:
    if play.coups is None:
        return bounds_of(play, play.goal or Fraction(0))
    multiples = play.coups * max(multiple, Fraction(1))
    return Bounds(multiples * play.swing, Fraction(play.coups), multiples)


def spends_its_bankroll(play: Play) -> bool:
    return play.bankroll is not None and play.least_drift < 0 and play.loses_only_stakes


def may_drop_states(play: Play) -> bool:
    """Whether what they would have staked can be bounded."""
    has_no_barriers = play.bankroll is None and play.goal is None
    is_short = (play.coups or 0) ** 2 * len(play.nets) < _MOST_EXACT_STEPS and isinstance(
        play.system, Ladder
    )
    return bool(
        play.largest_multiple or spends_its_bankroll(play) or (has_no_barriers and is_short)
    )


def _with_moments(ending: Ending, play: Play) -> Ending:
    """With no barriers the rung does not depend on the net, so moments can be carried exactly."""
    total, work = play.payoff.total, 0
    by_rung: dict[int, list[int]] = {0: [1, 0, 0]}  # sums of 1, the net and its square
    staked = [Fraction(0), Fraction(0)]  # on each side
    for _ in range(play.coups or 0):
        moved: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
        parts = [0, 0]
        for rung, (ways, nets, squares) in by_rung.items():
            parts[play.is_on_second_side(rung)] += ways * int(play.multiple(rung))
            for shift, next_rung, weight in play.steps(rung):
                into = moved[next_rung]
                into[0] += weight * ways
                into[1] += weight * (nets + shift * ways)
                into[2] += weight * (squares + shift * (2 * nets + shift * ways))
                work += 1
        if work > _MOST_EXACT_STEPS:
            raise too_large()
        scale = sum(ways for ways, *_ in by_rung.values())
        staked = [
            so_far + Fraction(more, scale) for so_far, more in zip(staked, parts, strict=True)
        ]
        by_rung = moved
    _, mean, square = (
        Fraction(sum(each), total ** (play.coups or 0))
        for each in zip(*by_rung.values(), strict=True)
    )
    return replace(
        ending,
        multiples=Enclosed(sum(staked)),
        on_second_side=Enclosed(staked[1]),
        known_variance=Enclosed((square - mean**2) * play.unit**2),
        reach=(isqrt(int(square / ending.slack.missing)) + 1) * play.unit,
    )
