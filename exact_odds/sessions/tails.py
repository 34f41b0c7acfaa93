"""Bounds how far a sum of nets can stray, by the inequalities of Chernoff and Lundberg."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import ceil, exp, floor, log, sqrt
from typing import Any

import numpy as np

from exact_odds.numeric import Array, one_thread
from exact_odds.sessions.play import common_unit

_MOST_STEPS_DOWN = 40  # odder amounts are shared between their neighbors on a coarser lattice
_STRIP = 10  # the height of the strip near ruin, in worst losses


def highest_likely(nets: Array, chances: Array, coups: Array, tail: float) -> float:
    """Find a sum that is passed with a chance of at most `tail`, by Chernoff's bound.

    Each row has the nets of one kind of coup, and `coups` says how many of each are played.
    """
    means = (nets * chances).sum(axis=1, keepdims=True)
    spread = sqrt(coups @ ((nets - means) ** 2 * chances).sum(axis=1))
    least_rate = 1e-3 / max(spread, np.ptp(nets, axis=1).max(), 1)
    rates = np.geomspace(least_rate, 100 / (spread + 1), 60)
    tops = nets.max(axis=1)  # taken out first, so that nothing overflows
    least = 0.0
    for some in np.array_split(rates, min(1 + nets.size // 1_000, len(rates))):  # to bound memory
        growth = (chances * np.exp(some[:, None, None] * (nets - tops[:, None]))).sum(axis=2)
        least = min(least, *(np.log(np.maximum(growth, 1e-300)) @ coups - log(tail)) / some)
    return float(coups @ tops + least)


def likely_sums(weights: Mapping[Any, int], coups: int, tail: float) -> tuple[float, float]:
    """Find a low and a high sum of so many coups, each passed with a chance of at most `tail`."""
    total, played = sum(weights.values()), np.array([float(coups)])
    nets = np.array([[float(net) for net in weights]])
    chances = np.array([[weight / total for weight in weights.values()]])
    lowest = -highest_likely(-nets, chances, played, tail)
    return lowest, highest_likely(nets, chances, played, tail)


def lundberg_rate(nets: Array, chances: Array) -> float:
    """Find the rate at which a losing game's chance of ever gaining an amount falls with it.

    That chance is under exp(-rate * amount). The rate is the root of mean(exp(rate * net)) = 1.
    """
    low, high = 0.0, 500 / abs(float(nets[chances > 0].max()))
    for _ in range(100):
        rate = (low + high) / 2
        shrinks = chances @ np.expm1(np.minimum(rate * nets, 500)) <= 0
        low, high = (rate, high) if shrinks else (low, rate)
    return low


class WinningWalk:
    """Estimates the chance of ruin in endless play of a winning game, in doubles.

    Far from ruin, its chance falls by a constant `rate` with each amount more in hand. Near it, a
    strip of states is solved as a linear system, and closed at the top by that rate. A cushion is
    what the bettor holds beyond the cost of one coup, and below 0 is ruin.
    """

    def __init__(self, chances: Mapping[Fraction, float]) -> None:
        self._nets, self._chances = np.array([*chances], float), np.array([*chances.values()])
        self._possible = {net: chance for net, chance in chances.items() if net and chance > 0}
        self._worst = -min(self._possible)
        self._unit = max(common_unit(self._possible), self._worst / _MOST_STEPS_DOWN)

    @cached_property
    def rate(self) -> float:
        """How fast ruin's chance falls with the cushion: the root of E[exp(-rate net)] = 1."""
        return lundberg_rate(-self._nets, self._chances)

    @cached_property
    def influence(self) -> Array:
        """The relative change in `rate` for each unit of chance that is added to each net."""
        growth = np.expm1(np.minimum(-self.rate * self._nets, 500))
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
        """Find the smallest cushion whose chance of ruin is at most `risk`."""
        if self._strip[-1] <= risk:
            return int(np.argmax(self._strip <= risk)) * self._unit
        further = log(self._strip[-1] / risk) / (self.rate * float(self._unit))
        return (len(self._strip) - 1 + ceil(further)) * self._unit
