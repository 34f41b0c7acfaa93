"""How a session ends: the distribution of its final net, its error bound and its histogram."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, groupby, pairwise
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.numeric import Array

ROUNDOFF = Fraction(1, 2**53)  # the most that one operation on doubles errs by, relatively
ZERO = Enclosed(0)
_MOST_BARS = 14
_TAIL = Fraction(1, 500)  # each end bar is open, and takes in at least this much
_HEAP, _THIN = Fraction(1, 2), Fraction(1, 100)
_MOST_ZOOMS = 2


@dataclass(frozen=True)
class Slack:
    """Weights out of `total`. Each is off by a `relative` share, and all by a `missing` chance."""

    total: int = 1
    relative: Fraction = Fraction(0)
    missing: Fraction = Fraction(0)

    @classmethod
    def of_doubles(cls, operations: int, dropped: float) -> "Slack":
        """For sums and products of positive doubles, none more than so many operations deep.

        With no subtraction, n operations err by at most n u / (1 - n u) of the true value.
        """
        relative = operations * ROUNDOFF / (1 - 2 * operations * ROUNDOFF)
        underflow = Fraction(1, 10**290)
        return cls(1, relative, (Fraction(dropped) + underflow) * (1 + relative))

    def enclose(self, weight: Any, most: Fraction | int = 1) -> Enclosed:
        """The mean of something that lies between 0 and `most`, from its weighted sum."""
        value = max(Fraction(weight), Fraction(0)) / self.total
        return Enclosed(value, value * self.relative + self.missing * most)


@dataclass(frozen=True)
class Ending:
    """The net is `origin` plus `unit` times a place. Weights are doubles, or Python integers."""

    places: Array  # ascending
    weights: Array
    unit: Fraction
    slack: Slack
    reach: Fraction  # no final net that is missing is farther from 0, in root mean square
    coups: Enclosed
    multiples: Enclosed  # the expected sum, over the coups played, of the multiple staked
    ruin: Enclosed = ZERO
    goal: Enclosed = ZERO
    origin: Fraction = Fraction(0)
    on_second_side: Enclosed = ZERO  # the part of `multiples` that a rule put there
    known_variance: Enclosed | None = None  # where the weights would give a wider bound
    reach_is_of_losses: bool = False  # then nothing bounds the wins that are missing
    for_ever_from: Fraction | None = None  # a net from here up stands for winning without end

    def net(self, index: int) -> Fraction:
        return self.origin + self.unit * int(self.places[index])

    def _count_below(self, net: Fraction, *, inclusive: bool) -> int:
        place = (net - self.origin) / self.unit
        least = floor(place) + 1 if inclusive else ceil(place)
        if not len(self.places) or least <= int(self.places[0]):
            return 0
        beyond = least > int(self.places[-1])
        return len(self.places) if beyond else int(np.searchsorted(self.places, least))

    def indices(self, low: Fraction | None, high: Fraction | None, *, ends: str) -> slice:
        """Of the nets between these; a round bracket in `ends` leaves that end out."""
        first = 0 if low is None else self._count_below(low, inclusive=ends[0] == "(")
        if high is None:
            return slice(first, len(self.places))
        return slice(first, self._count_below(high, inclusive=ends[1] == "]"))

    def chance(
        self, low: Fraction | None = None, high: Fraction | None = None, *, ends: str = "[]"
    ) -> Enclosed:
        """That the net is between these."""
        found = self.slack.enclose(self.weights[self.indices(low, high, ends=ends)].sum())
        return Enclosed(min(found.value, Fraction(1)), found.bound)

    def _from(self, place: int, some: slice = slice(None)) -> Array:
        """Distances from a place, in the type of the weights."""
        return np.asarray((self.places[some] - place).astype(self.weights.dtype))

    @property
    def expected_loss(self) -> Enclosed:
        """The mean of the final loss, a win counting as none."""
        return self.expected_loss_from(Fraction(0))

    def expected_loss_from(self, least: Fraction) -> Enclosed:
        """The same, where a loss under `least` counts as none."""
        if not (losses := self._count_below(-least, inclusive=least > 0)):
            return self.slack.enclose(0, self.reach)
        # Measured from the smallest loss, so that both parts are sums of positive terms.
        weights, nearest = self.weights[:losses], int(self.places[losses - 1])
        beyond = (weights * -self._from(nearest, slice(losses))).sum()
        weight = Fraction(beyond) * self.unit - Fraction(weights.sum()) * self.net(losses - 1)
        return self.slack.enclose(weight, self.reach)

    def variance(self, mean: Enclosed) -> Enclosed | None:
        """None if no bound on it is known."""
        if self.known_variance or self.reach_is_of_losses:
            return self.known_variance
        place = round((mean.value - self.origin) / self.unit)
        spread = Fraction((self.weights * self._from(place) ** 2).sum()) * self.unit**2
        about_place = self.slack.enclose(spread, (2 * self.reach + self.unit) ** 2)
        off = abs(mean.value - self.origin - place * self.unit)
        return about_place + Enclosed(-(off**2), mean.bound * (2 * off + mean.bound))

    @cached_property
    def _cumulative(self) -> Array:
        return self.weights.cumsum()

    def near(self, level: Fraction) -> int:
        """The first index whose cumulative weight, as computed, reaches `level`."""
        wanted = ceil(level * self.slack.total) if self.weights.dtype == object else float(level)
        return min(int(np.searchsorted(self._cumulative, wanted)), len(self.places) - 1)

    def percentile(self, level: Fraction) -> Fraction | None:
        """The least net whose cumulative chance reaches `level`; None if that is in doubt."""
        index = self.near(level)
        before = self.slack.enclose(self._cumulative[index - 1] if index else 0)
        certain = before.high < level <= self.slack.enclose(self._cumulative[index]).low
        return self.net(index) if certain else None

    def likely_range(self, tail: Fraction) -> tuple[Fraction, Fraction]:
        """The final net is under the first, or over the second, with at most this chance each."""
        doubt = self.slack.missing + self.slack.relative
        return self.net(self.near(tail - doubt)), self.net(self.near(1 - tail + doubt))


def integers(values: list[int]) -> Array:
    """As int64 if they, and their differences, fit."""
    return np.array(values, np.int64 if max(map(abs, values), default=0) < 2**62 else object)


class Bar(NamedTuple):
    """From `low` up to but not including `high`; just one net if they are equal. None is open."""

    low: Fraction | None
    high: Fraction | None
    probability: Enclosed


def histogram(ending: Ending, goal: Fraction | None) -> tuple[Bar, ...]:
    if ending.for_ever_from is not None:
        ruined = ending.indices(None, ending.for_ever_from, ends="[)").stop
        top = ending.net(ruined - 1) + ending.unit if ruined else Fraction(0)
        bars = [_narrowed(ending, _bar(ending, ending.net(0), top))] if ruined else []
        return (*bars, _bar(ending, max(top, Fraction(0)), None))
    last = len(ending.places) - 1
    if last < _MOST_BARS:
        nets = map(ending.net, range(last + 1))
        return tuple(Bar(net, net, ending.chance(net, net)) for net in nets)
    least, most = ending.net(ending.near(_TAIL)), ending.net(ending.near(1 - _TAIL))
    width = _round_width(max((most - least) / (_MOST_BARS - 1), ending.unit))
    edges = [width * step for step in range(least // width, most // width + 2)]
    closer = _zoomed(ending, edges, goal)
    # A zoom may divide a range that starts below the worst net.
    possible = [edge for edge in closer if edge > ending.net(0)]
    ends: list[Fraction | None] = [
        max(closer[0], ending.net(0)),
        *possible[closer[0] in possible :],
    ]
    if ending.net(0) < closer[0]:
        ends[0] = None
    if ending.net(last) >= closer[-1]:
        ends[-1] = None
    bars = [_bar(ending, low, high) for low, high in pairwise(ends)]
    if closer != edges or goal is not None:
        bars = _thin_ones_joined(ending, bars)
    return tuple(_narrowed(ending, bar) for bar in bars)


def _bar(ending: Ending, low: Fraction | None, high: Fraction | None) -> Bar:
    return Bar(low, high, ending.chance(low, high, ends="[)"))


def _zoomed(ending: Ending, edges: list[Fraction], goal: Fraction | None) -> list[Fraction]:
    """A system heaps most sessions in one range, which is divided so that its shape shows.

    A heap at the goal has no shape to show, and in pieces it would look smaller than it is.
    """
    for _ in range(_MOST_ZOOMS):
        low, high = max(pairwise(edges), key=lambda ends: _bar(ending, *ends).probability.value)
        width = _round_width((high - low) / 5)
        is_heap = _bar(ending, low, high).probability.value > _HEAP
        if not is_heap or width < ending.unit or (goal is not None and goal < high):
            break
        edges = sorted({*edges, *(low + width * step for step in range((high - low) // width))})
    return edges


def _thin_ones_joined(ending: Ending, bars: list[Bar]) -> list[Bar]:
    """Empty ranges are kept apart from the rest, and so are losses from wins."""

    def kind(bar: Bar) -> object:
        chance = bar.probability.value
        return bar if chance >= _THIN else (chance > 0, bar.low is not None and bar.low >= 0)

    groups = (list(group) for _, group in groupby(bars, kind))
    return [_bar(ending, group[0].low, group[-1].high) for group in groups]


def _narrowed(ending: Ending, bar: Bar) -> Bar:
    """A range that holds one net, such as the goal, is named by that net."""
    held = ending.indices(bar.low, bar.high, ends="[)")
    if held.stop - held.start != 1:
        return bar
    net = ending.net(held.start)
    return Bar(net, net, bar.probability)


def _round_width(least: Fraction) -> Fraction:
    widths = (
        step * Fraction(10) ** power for power in count(floor(log10(least))) for step in (1, 2, 5)
    )
    return next(width for width in widths if width >= least)
