"""A session's final nets in a few round ranges, to be drawn."""

from fractions import Fraction
from itertools import count, pairwise
from math import floor, log10
from typing import NamedTuple

from exact_odds.enclosed import Enclosed
from exact_odds.sessions.ending import Ending

_MOST_BARS = 14
_TAIL = Fraction(1, 500)  # each end bar is open, and takes in at least this much


class Bar(NamedTuple):
    """From `low` up to but not including `high`; just one net if they are equal. None is open."""

    low: Fraction | None
    high: Fraction | None
    probability: Enclosed


def histogram(ending: Ending) -> tuple[Bar, ...]:
    last = len(ending.places) - 1
    if last < _MOST_BARS:
        nets = map(ending.net, range(last + 1))
        return tuple(Bar(net, net, ending.chance(net, net)) for net in nets)
    least, most = ending.net(ending.near(_TAIL)), ending.net(ending.near(1 - _TAIL))
    width = _round_width(max((most - least) / (_MOST_BARS - 1), ending.unit))
    edges: list[Fraction | None] = [
        width * step for step in range(least // width, most // width + 2)
    ]
    if ending.net(0) < least // width * width:
        edges[0] = None
    if ending.net(last) >= (most // width + 1) * width:
        edges[-1] = None
    return tuple(
        Bar(low, high, ending.chance(low, high, ends="[)")) for low, high in pairwise(edges)
    )


def _round_width(least: Fraction) -> Fraction:
    widths = (
        step * Fraction(10) ** power for power in count(floor(log10(least))) for step in (1, 2, 5)
    )
    return next(width for width in widths if width >= least)
