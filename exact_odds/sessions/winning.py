"""Ruin in endless play of a winning game whose chances are estimates, so doubles will do.

Far from ruin, its chance falls by a constant `rate` with each amount more in hand. Near it, a strip
of states is solved as a linear system, and closed at the top by that rate.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import ceil, exp, floor, gcd, lcm, log

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.engine.threads import one_thread

_MOST_STEPS_DOWN = 40  # odder amounts are shared between their neighbors on a coarser lattice
_STRIP = 10  # times the worst loss


class WinningWalk:
    """A cushion is what the bettor holds beyond the cost of one coup. Below 0 is ruin."""

    def __init__(self, chances: Mapping[Fraction, float]) -> None:
        self._nets, self._chances = np.array([*chances], float), np.array([*chances.values()])
        self._possible = {net: chance for net, chance in chances.items() if net and chance > 0}
        self._worst, scale = -min(self._possible), lcm(*(net.denominator for net in self._possible))
        common = Fraction(gcd(*(int(net * scale) for net in self._possible)), scale)
        self._unit = max(common, self._worst / _MOST_STEPS_DOWN)

    def _growth(self, rate: float) -> Array:
        return np.asarray(np.expm1(np.minimum(-rate * self._nets, 500)))

    @cached_property
    def rate(self) -> float:
        """The positive root of E[exp(-rate net)] = 1."""
        low, high = 0.0, 500 / abs(float(self._worst))
        for _ in range(80):
            rate = (low + high) / 2
            low, high = (
                (rate, high) if (self._chances * self._growth(rate)).sum() <= 0 else (low, rate)
            )
        return high

    @cached_property
    def influence(self) -> Array:
        """For each net: the relative change in `rate`, per chance moved to that net."""
        growth = self._growth(self.rate)
        if self._worst < 0:
            return np.zeros(len(growth))
        return np.asarray(growth / (self._chances * self._nets * (growth + 1)).sum() / self.rate)

    @cached_property
    def _strip(self) -> Array:
        """The chance of ruin with a cushion of 0, 1, 2 and more units."""
        size = _STRIP * max(ceil(self._worst / self._unit), 1)
        states, fall = np.arange(size), self.rate * float(self._unit)
        system, ruined = np.eye(size) * sum(self._possible.values()), np.zeros(size)
        for net, chance in self._possible.items():
            below, part = divmod(net / self._unit, 1)
            for shift, share in ((below, 1 - part), (below + 1, part)):
                targets, weight = states + float(shift), chance * float(share)
                ruined += weight * (targets < 0)
                inside = np.clip(targets, 0, size - 1)
                beyond = np.exp(-fall * np.maximum(targets - inside, 0))
                system[states, inside.astype(int)] -= weight * beyond * (targets >= 0)
        with one_thread():
            return np.linalg.solve(system, ruined)

    def ruin(self, cushion: Fraction) -> float:
        units = floor(cushion / self._unit)
        inside = min(units, len(self._strip) - 1)
        return float(self._strip[inside]) * exp(-self.rate * float((units - inside) * self._unit))

    def cushion_for(self, risk: float) -> Fraction:
        """The least whose chance of ruin is at most `risk`."""
        if self._strip[-1] <= risk:
            return int(np.argmax(self._strip <= risk)) * self._unit
        further = log(self._strip[-1] / risk) / (self.rate * float(self._unit))
        return (len(self._strip) - 1 + ceil(further)) * self._unit
