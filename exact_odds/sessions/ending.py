"""How a session ends: the distribution of its final net, its error bound and its histogram."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, groupby, pairwise
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.numeric import Array
from exact_odds.sessions.play import Play

ROUNDOFF = Fraction(1, 2**53)  # the most that one operation on doubles errs by, relatively
ZERO = Enclosed(0)
Distribution = tuple[Array, Array]  # places in ascending order, and the weight of each
_MOST_BARS = 14
_TAIL = Fraction(1, 500)  # each end bar is open, and takes in at least this much
_HEAP_CHANCE, _THIN_CHANCE = Fraction(1, 2), Fraction(1, 100)
_MOST_ZOOMS = 2


@dataclass(frozen=True)
class Slack:
    """How wrong the weights of a distribution can be. A chance is a weight divided by `total`.

    Each weight is off by at most the share `relative`. Besides, a chance of up to `missing` in all
    may be left out or misplaced.
    """

    total: int = 1
    relative: Fraction = Fraction(0)
    missing: Fraction = Fraction(0)

    @classmethod
    def of_doubles(cls, operations: int, dropped: float) -> "Slack":
        """Bound sums and products of positive doubles, in chains of at most `operations`.

        With no subtraction, n operations err by at most n u / (1 - n u) of the true value.
        """
        relative = operations * ROUNDOFF / (1 - 2 * operations * ROUNDOFF)
        underflow = Fraction(1, 10**290)
        return cls(1, relative, (Fraction(dropped) + underflow) * (1 + relative))

    def enclose(self, weight: Any, most: Fraction | int = 1) -> Enclosed:
        """Enclose the mean of a quantity between 0 and `most`, given its weighted sum."""
        value = max(Fraction(weight), Fraction(0)) / self.total
        return Enclosed(value, value * self.relative + self.missing * most)


@dataclass(frozen=True)
class Ending:
    """The distribution of a session's final net, and the averages gathered on the way.

    Each net is `origin` plus `unit` times a place. Weights are doubles, or Python integers.
    """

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
        """Slice out the nets from `low` to `high`. A round bracket in `ends` omits that end."""
        first = 0 if low is None else self._count_below(low, inclusive=ends[0] == "(")
        if high is None:
            return slice(first, len(self.places))
        return slice(first, self._count_below(high, inclusive=ends[1] == "]"))

    def chance(
        self, low: Fraction | None = None, high: Fraction | None = None, *, ends: str = "[]"
    ) -> Enclosed:
        """The chance that the final net is between `low` and `high`. None means no limit."""
        chance = self.slack.enclose(self.weights[self.indices(low, high, ends=ends)].sum())
        return Enclosed(min(chance.value, Fraction(1)), chance.bound)

    def _distances(self, place: int, some: slice = slice(None)) -> Array:
        """The signed distance from `place` to each of `some` places, in the weights' type."""
        return np.asarray((self.places[some] - place).astype(self.weights.dtype))

    @property
    def expected_loss(self) -> Enclosed:
        """The average final loss, where a win counts as a loss of 0."""
        return self.expected_loss_from(Fraction(0))

    def expected_loss_from(self, least: Fraction) -> Enclosed:
        """The average final loss, where a win or a loss under `least` counts as 0."""
        if not (losses := self._count_below(-least, inclusive=least > 0)):
            return self.slack.enclose(0, self.reach)
        # Measured from the smallest loss, so that both parts are sums of positive terms.
        weights, nearest = self.weights[:losses], int(self.places[losses - 1])
        beyond = (weights * -self._distances(nearest, slice(losses))).sum()
        weight = Fraction(beyond) * self.unit - Fraction(weights.sum()) * self.net(losses - 1)
        return self.slack.enclose(weight, self.reach)

    def variance(self, mean: Enclosed) -> Enclosed | None:
        """The variance of the final net, given its mean; None if it has no known error bound."""
        if self.known_variance or self.reach_is_of_losses:
            return self.known_variance
        place = round((mean.value - self.origin) / self.unit)
        spread = Fraction((self.weights * self._distances(place) ** 2).sum()) * self.unit**2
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
        """Find a low and a high net, each of which is passed with a chance of at most `tail`."""
        doubt = self.slack.missing + self.slack.relative
        return self.net(self.near(tail - doubt)), self.net(self.near(1 - tail + doubt))


class Bounds(NamedTuple):
    """Upper bounds, from any state, on the final net's size and the mean coups and multiples.

    They matter only where some chance is missing.
    """

    reach: Fraction = Fraction(0)
    coups: Fraction = Fraction(0)
    multiples: Fraction = Fraction(0)


@dataclass
class Totals:
    """The weighted sums that a method gathers on the way, in doubles or exactly."""

    ruin: Any = 0
    goal: Any = 0
    coups: Any = 0
    multiples: Any = 0
    on_second_side: Any = 0

    def add_coup(self, play: Play, rung: int, weight: int) -> None:
        staked = weight * play.multiple(rung)
        self.coups += weight
        self.multiples += staked
        self.on_second_side += staked if play.is_on_second_side(rung) else 0

    def ending(self, play: Play, final: Distribution, slack: Slack, bounds: Bounds) -> Ending:
        """Enclose each total. One that the rules of the session settle is exact."""
        coups = slack.enclose(self.coups, bounds.coups)
        on_second_side = slack.enclose(self.on_second_side, bounds.multiples)
        return Ending(
            *final,
            play.unit,
            slack,
            bounds.reach,
            coups=coups if play.has_barriers else Enclosed(play.coups or 0),
            multiples=slack.enclose(self.multiples, bounds.multiples),
            on_second_side=on_second_side if play.sides else ZERO,
            ruin=ZERO if play.bankroll is None else slack.enclose(self.ruin),
            goal=ZERO if play.goal is None else slack.enclose(self.goal),
        )


def exact_arrays(weights: Mapping[int, int]) -> Distribution:
    """Turn integer weights, by place, into the `places` and `weights` of an `Ending`."""
    places = sorted(weights)
    fits = max(map(abs, places), default=0) < 2**62  # and so do their differences
    kept = np.array([weights[place] for place in places], object)
    return np.array(places, np.int64 if fits else object), kept


class Bar(NamedTuple):
    """A histogram's bar: the nets from `low` to under `high`, or one net if those are equal.

    An end that is None has no limit.
    """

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
    zoomed = _zoomed(ending, edges, goal)
    # A zoom may divide a range that starts below the worst net.
    worst = ending.net(0)
    inner = [edge for edge in zoomed[1:] if edge > worst]
    ends: list[Fraction | None] = [None if worst < zoomed[0] else worst, *inner]
    if ending.net(last) >= zoomed[-1]:
        ends[-1] = None
    bars = [_bar(ending, low, high) for low, high in pairwise(ends)]
    if zoomed != edges or goal is not None:
        bars = _thin_ones_joined(ending, bars)
    return tuple(_narrowed(ending, bar) for bar in bars)


def _bar(ending: Ending, low: Fraction | None, high: Fraction | None) -> Bar:
    return Bar(low, high, ending.chance(low, high, ends="[)"))


def _zoomed(ending: Ending, edges: list[Fraction], goal: Fraction | None) -> list[Fraction]:
    """Add edges inside a range that holds most sessions, so that its shape shows.

    A heap at the goal has no shape to show, and in pieces it would look smaller than it is.
    """
    for _ in range(_MOST_ZOOMS):
        low, high = max(pairwise(edges), key=lambda ends: _bar(ending, *ends).probability.value)
        width = _round_width((high - low) / 5)
        is_heap = _bar(ending, low, high).probability.value > _HEAP_CHANCE
        if not is_heap or width < ending.unit or (goal is not None and goal < high):
            break
        edges = sorted({*edges, *(low + width * step for step in range((high - low) // width))})
    return edges


def _thin_ones_joined(ending: Ending, bars: list[Bar]) -> list[Bar]:
    """Join neighboring bars under 1%, but never empty with nonempty, or a loss with a win."""

    def kind(bar: Bar) -> object:
        chance = bar.probability.value
        return bar if chance >= _THIN_CHANCE else (chance > 0, bar.low is not None and bar.low >= 0)

    groups = (list(group) for _, group in groupby(bars, kind))
    return [_bar(ending, group[0].low, group[-1].high) for group in groups]


def _narrowed(ending: Ending, bar: Bar) -> Bar:
    """Shrink a bar that holds just one net, such as the goal, to that net."""
    held = ending.indices(bar.low, bar.high, ends="[)")
    if held.stop - held.start != 1:
        return bar
    net = ending.net(held.start)
    return Bar(net, net, bar.probability)


def _round_width(least: Fraction) -> Fraction:
    scales = (Fraction(10) ** power for power in count(floor(log10(least))))
    widths = (step * scale for scale in scales for step in (1, 2, 5))
    return next(width for width in widths if width >= least)
