"""When to leave, for a bettor who gets back a share of a final loss.

Leaving is worth the net, plus the rebate on any loss. That is convex in the net, and so is the
worth of playing on; hence the nets at which to play on form an interval around 0.
"""

from fractions import Fraction

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import LimitError
from exact_odds.sessions import banded
from exact_odds.sessions.play import Play
from exact_odds.wording import Phrase

_MAX_WORK = 2_000_000  # states times nets, over all rounds: two seconds or so
_LEAST_GAIN = 2**-70  # in units: far above the solver's error, and anything less is a tie


def best_limits(play: Play, rate: Fraction, reward: Fraction) -> tuple[Fraction, Fraction]:
    """The loss and the win at which to quit a losing game; both 0 if it is best not to start.

    Each coup played also earns `reward`, which does not move the net.
    By policy iteration: widen the interval to wherever one more coup now gains, until it holds.
    """
    steps = [(shift, weight) for shift, _, weight in play.steps(0)]
    down, up = -min(0, *(shift for shift, _ in steps)), max(0, *(shift for shift, _ in steps))
    total, work = play.payoff.total, 0
    low, high, extra = (
        0,
        0,
        np.zeros(0, object),
    )  # `extra` is what playing on adds, from low to high
    while True:
        work += (high - low + up + down) * len(steps)
        if work > _MAX_WORK:
            raise _too_wide()
        nets = np.arange(low - up, high + down + 1)
        one_coup = _gain_of_one_coup(nets, steps, total, rate) + int(
            reward / play.unit * banded.SCALE
        )
        padded = np.concatenate([[0] * (up + down), extra, [0] * (up + down + 1)]).astype(object)
        later = sum(weight * padded[down + shift :][: len(nets)] for shift, weight in steps)
        gaining = nets[one_coup + later // total > _LEAST_GAIN * banded.SCALE].tolist()
        wider = min(low, *gaining[:1], 0), max(high, gaining[-1] + 1 if gaining else 0)
        if wider == (low, high):
            return ((1 - low) * play.unit, high * play.unit) if high else (Fraction(0), Fraction(0))
        low, high = wider
        places = np.arange(high - low)
        inside = [
            (places[(places + by >= 0) & (places + by < len(places))], by, w) for by, w in steps
        ]
        moves = [banded.Moves(own + by, own, weight) for own, by, weight in inside if len(own)]
        if not banded.affordable(len(places), moves):
            raise _too_wide()
        extra, _ = banded.solved(one_coup[low - nets[0] :][: len(places)], moves, total)


def _gain_of_one_coup(
    nets: Array, steps: list[tuple[int, int]], total: int, rate: Fraction
) -> Array:
    """From each net, over leaving now; in units, times the solver's scale."""

    def worth(net: Array) -> Array:
        exact = net.astype(object)
        return np.asarray(exact * rate.denominator - np.minimum(exact, 0) * rate.numerator)

    gain = sum(weight * (worth(nets + shift) - worth(nets)) for shift, weight in steps)
    return np.asarray(gain * banded.SCALE // (total * rate.denominator))


def _too_wide() -> LimitError:
    return LimitError(
        Phrase(
            "{rebate}: the best play ranges over more nets than the limit allows. Use a smaller"
            " rebate, or a bet with rounder or smaller payouts."
        )
    )
