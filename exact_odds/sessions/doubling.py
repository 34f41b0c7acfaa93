"""Solves flat stakes over a fixed number of coups, by doubling the sum of independent nets.

Convolution is direct, since an FFT would subtract, and lose the simple bound on rounding. Rare
nets, such as a jackpot or an awkward side bet, can make the lattice vast. Those are set apart, and
mixed in at the end by how many of them occur.
"""

from collections.abc import Iterator
from decimal import MIN_EMIN, Decimal, localcontext
from math import gcd, prod

import numpy as np

from exact_odds.enclosed import Enclosed
from exact_odds.numeric import one_thread
from exact_odds.sessions.blocks import (
    MAX_CELLS,
    MAX_WORK,
    WIDEST_GAP,
    WORK_PER_PIECE,
    Block,
    TooLargeError,
    added,
    cells_in,
    flattened,
    trimmed,
)
from exact_odds.sessions.ending import Ending, Slack
from exact_odds.sessions.play import Play, Progress, common_unit
from exact_odds.sessions.tails import likely_sums

Shifts = dict[int, int]  # each net's distance from the usual net, in units, with its weight

_DOT_PRODUCT_SPEED = 5  # times faster than scaling and adding an array
_MOST_OPERATIONS = 10**7  # in one chain, from any one doubling: rounding stays near 10^-9
_MOST_SET_APART = 64


def by_doubling(play: Play, progress: Progress | None = None, most_work: int = MAX_WORK) -> Ending:
    """Solve a session with the same wagers on every coup, and with no bankroll or goal."""
    coups, multiple = play.coups or 0, play.multiple(0)
    payoff = play.payoff.map(lambda net: net * multiple)
    usual = max(payoff.weights, key=payoff.weights.__getitem__)
    unit = common_unit([net - usual for net in payoff.weights])
    shifts = {int((net - usual) / unit): weight for net, weight in payoff.weights.items()}
    if max(map(abs, shifts)) > 10**100:  # no double could measure such a lattice
        raise TooLargeError
    reach = coups * max(map(abs, payoff.weights))
    least = 1e-12 / max(float(reach), 1) / coups
    work, rare = min(_ways_to_split(shifts, coups, least), key=lambda way: way[0])
    if work > most_work:
        raise TooLargeError
    common = _Sum({by: weight for by, weight in shifts.items() if by not in rare}, least)
    with one_thread():
        if rare:
            total = _mixed(common, _Sum(rare, least, stride=1), coups, progress)
        else:
            total = common.grown_to(coups, progress)
    places, weights = flattened(total.blocks)
    slack = Slack.of_doubles(total.operations + len(weights) + 3, total.dropped)
    played, staked = Enclosed(coups), Enclosed(coups * multiple)
    return Ending(places, weights, unit, slack, reach, played, staked, origin=usual * coups)


def _span(shifts: Shifts, coups: int, least: float) -> float:
    low, high = likely_sums(shifts, coups, least)
    return high - low + 1


def _ways_to_split(shifts: Shifts, coups: int, least: float) -> Iterator[tuple[float, Shifts]]:
    """Yield the estimated work, and the nets set apart, for the 0, 1, 2 and more rarest nets."""
    by_rarity = sorted(shifts, key=lambda by: (shifts[by], by == 0))  # the usual net comes last
    total, dense = sum(shifts.values()), _span(shifts, coups, least)
    counts: list[float] = []  # how many values the count of each rare net can take

    def count_span(weight: int) -> float:
        return _span({1: weight, 0: total - weight}, coups, least)

    for size in range(min(len(shifts), _MOST_SET_APART)):
        rare = {by: shifts[by] for by in by_rarity[:size]}
        common = {by: shifts[by] for by in by_rarity[size:]}
        width = _span(common, coups, least)
        half = width / (gcd(*common) or 1) / 2**0.5
        one_step = len(common) * (half + WORK_PER_PIECE)
        work = 2 * min(half**2 / _DOT_PRODUCT_SPEED, coups / 2 * one_step)
        cells = min(dense, prod(counts) * (width + WIDEST_GAP))
        if rare:
            most = coups * sum(rare.values()) / total + count_span(sum(rare.values())) / 2
            blocks = min(prod(counts), cells / WORK_PER_PIECE + 1)
            work += most * ((size + 1) * (cells + blocks * WORK_PER_PIECE) + one_step)
        yield (work if cells <= MAX_CELLS else float("inf")), rare
        if size < len(shifts) - 1:
            counts.append(count_span(shifts[by_rarity[size]]))


class _Sum:
    """The distribution of a growing sum of shifts, in strides, with a tally of its errors."""

    def __init__(self, shifts: Shifts, least: float, stride: int = 0) -> None:
        self.weight, self.stride = sum(shifts.values()), stride or gcd(*shifts) or 1
        self.steps = [(by // self.stride, weight / self.weight) for by, weight in shifts.items()]
        self.least = least
        self.blocks: list[Block] = [(0, np.ones(1))]
        self.coups, self.operations, self.dropped = 0, 0, 0.0

    def grown_to(self, coups: int, progress: Progress | None) -> "_Sum":
        for bit in f"{coups:b}":
            if self.coups and self._is_better_to_square(coups):
                self._square()
            else:
                for _ in range(self.coups):
                    self.step()
                    if progress:
                        progress(self.coups, coups)
            if bit == "1":
                self.step()
            if progress and coups:
                progress(self.coups, coups)
        return self

    def _is_better_to_square(self, coups: int) -> bool:
        cells, blocks = cells_in(self.blocks), len(self.blocks)
        stepping = self.coups * len(self.steps) * (cells + blocks * WORK_PER_PIECE)
        squaring = cells**2 // _DOT_PRODUCT_SPEED + blocks**2 * WORK_PER_PIECE
        terms = sum(int(np.count_nonzero(chances)) for _, chances in self.blocks)
        accurate = coups // self.coups * terms <= _MOST_OPERATIONS
        if not accurate and stepping > MAX_WORK:
            raise TooLargeError
        return squaring < stepping and accurate

    def step(self, extra: list[Block] | None = None, share: float = 1.0) -> None:
        """Add one coup to the sum, and then mix in `share` times the `extra` blocks."""
        pieces = [(at + by, chances, p) for at, chances in self.blocks for by, p in self.steps]
        self.blocks = added(pieces + [(at, chances, share) for at, chances in extra or ()])
        self.coups += 1
        self.operations += len(self.steps) + 3
        if extra or self.coups % 8 == 0:
            self._trim()

    def _square(self) -> None:
        # Each pair of different blocks comes twice.
        pieces = [
            (start + other, np.convolve(chances, more), 1.0 if start == other else 2.0)
            for place, (start, chances) in enumerate(self.blocks)
            for other, more in self.blocks[place:]
        ]
        terms = sum(int(np.count_nonzero(chances)) for _, chances in self.blocks)
        self.blocks = added(pieces)
        self.coups *= 2
        self.operations = 2 * self.operations + terms + 1
        self.dropped *= 2
        self._trim()

    def _trim(self) -> None:
        self.blocks, dropped = trimmed(self.blocks, self.least)
        self.dropped += dropped

    def in_units(self) -> list[Block]:
        blocks = []
        for start, chances in self.blocks:
            spread = np.zeros((len(chances) - 1) * self.stride + 1)
            spread[:: self.stride] = chances
            blocks.append((start * self.stride, spread))
        return blocks


def _mixed(common: _Sum, rare: _Sum, coups: int, progress: Progress | None) -> _Sum:
    """Combine the common and the rare nets over every count of rare ones, by Horner's rule."""
    with localcontext(prec=60, Emin=MIN_EMIN):
        odds = Decimal(rare.weight) / common.weight
        chances = [(1 / (1 + odds)) ** coups]
        left = 1 - chances[0]
        while left > rare.least and (seen := len(chances)) <= coups:
            chances.append(chances[-1] * odds * (coups - seen + 1) / seen)
            left -= chances[-1]
    common.grown_to(coups - len(chances) + 1, progress)
    rare.blocks = []
    for count in reversed(range(len(chances))):
        rare.step(common.in_units(), float(chances[count]))
        if count:
            common.step()
        if progress:
            progress(len(chances) - count, len(chances))
    rare.operations += common.operations + 2
    rare.dropped += common.dropped + abs(float(left)) + 1e-45
    return rare
