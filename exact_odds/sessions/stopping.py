"""Finds when it is best to leave, for a bettor who gets back a share of a final loss.

Leaving is worth the net, plus the rebate on any loss. With one rate that is convex in the net, so
the nets at which to play on form an interval around 0. Tiers can make several.
"""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.errors import LimitError
from exact_odds.numeric import Array
from exact_odds.sessions.ending import ROUNDOFF, ZERO
from exact_odds.sessions.play import Play
from exact_odds.sessions.rebates import Tiers
from exact_odds.sessions.unending import SCALE, Moves, is_affordable, solve_banded

_MAX_WORK = 2_000_000  # states times nets, over all rounds and for each tier: two seconds or so
_MAX_INDUCTION = 1_000_000_000  # the same, in doubles
_LEAST_GAIN = 2**-70  # in units: far above the solver's error, and anything less is a tie


class Policy(NamedTuple):
    """The best rule and its worth: play on while the net is strictly inside one of `ranges`."""

    ranges: list[tuple[Fraction, Fraction]]
    worth: Enclosed
    coups: Enclosed
    early_wins: list[Fraction | None]  # before each coup of a minimum: the net to leave from


class Stopping:
    """Finds the nets at which to play on in a losing game with a rebate, by policy iteration.

    It adds each net at which one more coup gains, until no such net is left. Each coup played also
    earns `reward`, which does not move the net.
    """

    def __init__(self, play: Play, tiers: Tiers, reward: Fraction) -> None:
        self.play, self.tiers, self.total = play, tiers, play.payoff.total
        self.drift = (play.payoff.mean + reward) / play.unit
        self.steps = [(shift, weight) for shift, _, weight in play.steps(0)]
        self.shifts = np.array([0, *(shift for shift, _ in self.steps)], object)
        self.bends = [-ceil(tier.loss / play.unit) for tier in tiers]
        self.down, self.up = -min(self.shifts), max(self.shifts)
        if self.down + self.up > _MAX_WORK or min(self.bends) < -(2**60):
            raise _too_wide()
        self.nets = np.zeros(0, np.int64)  # at which to play on, ascending
        self.extra, self.doubt = np.zeros(0, object), Fraction(0)  # what playing on adds there
        self._widen()

    def _widen(self) -> None:
        near = np.concatenate([np.arange(at - self.up, at + self.down + 2) for at in self.bends])
        work, most = 0, _MAX_WORK * len(self.tiers) ** 2
        while True:
            leading_in = (self.nets - shift for shift, _ in self.steps)
            tried = np.setdiff1d(np.concatenate([near, *leading_in]), self.nets)
            if (work := work + (len(tried) + len(self.nets)) * len(self.steps)) > most:
                raise _too_wide()
            later = sum(w * self._at(tried + shift, self.extra) for shift, w in self.steps)
            gaining = self._one_coup(tried) + later // self.total > _LEAST_GAIN * SCALE
            if not gaining.any():
                return
            self.nets = np.union1d(self.nets, tried[gaining.astype(bool)])
            self.extra, self.doubt = self._solved(self._one_coup(self.nets))

    def _places(self, nets: Array) -> tuple[Array, Array]:
        """Find which of these nets are played on, and the index of each such in `self.nets`."""
        inside = np.isin(nets, self.nets)
        return inside, np.searchsorted(self.nets, nets[inside])

    def _at(self, nets: Array, values: Array) -> Array:
        looked_up, (inside, places) = np.zeros(len(nets), values.dtype), self._places(nets)
        looked_up[inside] = values[places]
        return looked_up

    def _rebates(self, nets: Array) -> Array:
        """The rebate on leaving at each of these nets, in units times SCALE."""
        rates = np.zeros(len(nets), object)
        for bend, tier in zip(self.bends, self.tiers, strict=True):
            rates[nets <= bend] = int(tier.rate * SCALE)
        return np.asarray(-nets.astype(object) * rates)

    def _one_coup(self, nets: Array) -> Array:
        """What playing just one more coup gains over leaving now, from each of these nets."""
        later = sum(weight * self._rebates(nets + shift) for shift, weight in self.steps)
        return np.asarray(later // self.total - self._rebates(nets) + int(self.drift * SCALE))

    def _solved(self, constants: Array) -> tuple[Array, Fraction]:
        landings = ((*self._places(self.nets + shift), weight) for shift, weight in self.steps)
        moves = [Moves(to, np.flatnonzero(inside), w) for inside, to, w in landings if len(to)]
        if not is_affordable(len(self.nets), moves):
            raise _too_wide()
        return solve_banded(constants, moves, self.total)

    def ranges(self) -> list[tuple[Fraction, Fraction]]:
        runs = np.split(self.nets, np.flatnonzero(np.diff(self.nets) > 1) + 1)
        unit = self.play.unit
        return [((int(run[0]) - 1) * unit, (int(run[-1]) + 1) * unit) for run in runs if len(run)]

    def policy(self, least_coups: int) -> Policy:
        """Find the best rule when no rebate is paid on fewer than `least_coups` coups."""
        if 0 not in self.nets and not least_coups:
            return Policy([], ZERO, ZERO, [])
        if least_coups**2 * (self.up + self.down) * len(self.steps) > _MAX_INDUCTION:
            raise LimitError.phrased("{min_coups}: so many would take too long. Use fewer.")
        nets = np.arange(-least_coups * self.down, least_coups * self.up + 1)
        lasts, residual = np.zeros(0, object), Fraction(0)
        if len(self.nets):
            lasts, residual = self._solved(np.full(len(self.nets), SCALE, object))
        # A residual, or a constant's rounding, is earned on each coup played.
        longest = Fraction(2 * max(lasts, default=0), SCALE)
        farthest = int(abs(self.nets).max(initial=0)) + self.up + self.down
        doubt = longest * (self.doubt + residual + 4 * farthest) / SCALE
        worth = ((self._rebates(nets) + self._at(nets, self.extra)) / SCALE).astype(float)
        coups = (self._at(nets, lasts) / SCALE).astype(float)
        rounding = 2 * (least_coups + 1) * (len(self.steps) + 4) * ROUNDOFF
        added = least_coups + abs(self.drift)
        worth_bound = doubt + rounding * (Fraction(worth.max()) + added)
        coups_bound = doubt + rounding * (Fraction(coups.max()) + added)
        early_wins: list[Fraction | None] = []
        for coup in reversed(range(least_coups)):
            gain = float(self.drift) + self._mean_after(worth)
            worth, coups = gain.clip(min=0), (1 + self._mean_after(coups)) * (gain > 0)
            leaves_from = (int((gain > 0).sum()) - coup * self.down) * self.play.unit
            early_wins.append(None if gain[-1] > 0 else leaves_from)
        if not coups[0]:
            return Policy([], ZERO, ZERO, [])
        money = Enclosed(Fraction(worth[0]), worth_bound) * self.play.unit
        played = Enclosed(Fraction(coups[0]), coups_bound)
        return Policy(self.ranges(), money, played, early_wins[::-1])

    def _mean_after(self, values: Array) -> Array:
        """Average the values of the nets after a coup, for each net that could come before it."""
        size = len(values) - self.down - self.up
        parts = (w / self.total * values[self.down + shift :][:size] for shift, w in self.steps)
        return np.asarray(sum(parts))


def _too_wide() -> LimitError:
    return LimitError.phrased(
        "{rebate}: the best play can reach too many different nets to compute. Use a smaller"
        " rebate, or a bet with rounder or smaller payouts."
    )
