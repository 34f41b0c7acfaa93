"""A session's final nets in a few round ranges, to be drawn."""

from fractions import Fraction
from itertools import count, groupby, pairwise
from math import floor, log10
from typing import NamedTuple

from exact_odds.enclosed import Enclosed
from exact_odds.sessions.ending import Ending

_MOST_BARS = 14
_TAIL = Fraction(1, 500)  # each end bar is open, and takes in at least this much
_HEAP, _THIN = Fraction(1, 2), Fraction(1, 100)
_MOST_ZOOMS = 2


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
