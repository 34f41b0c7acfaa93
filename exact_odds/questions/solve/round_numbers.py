"""Payouts that a table layout would print, and a search for paytables made of them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exact_odds.bets.bet import Line

_SMALL = [
    Fraction(1, 2),
    Fraction(3, 2),
    Fraction(5, 2),
    *range(1, 21),
    25,
    30,
    35,
    40,
    45,
    50,
    60,
    70,
    75,
    80,
    90,
]
_LEADING = (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80)
_ROUND = sorted(
    map(Fraction, [*_SMALL, *(n * 10**power for n in _LEADING for power in range(1, 9))])
)
_KEPT = 15_000  # partial paytables, after each line
_MOST_STRETCH = 3  # times that of the paytable that is least out of shape


def round_payouts(line: Line) -> list[Fraction]:
    """To 1, ascending. A line that was typed "for 1" is round in that form."""
    return [each - 1 for each in _ROUND if each > 1] if line.for_one else _ROUND


class Movable(NamedTuple):
    probability: Fraction
    worth: Fraction  # what the bettor's expectation gains for each 1 that it pays
    now: Fraction
    choices: Sequence[Fraction]


def in_shape(lines: Sequence[Movable], found: Sequence[Sequence[Fraction]]) -> list[bool]:
    """Whether each paytable keeps the present ratios of payouts nearly as well as the best."""

    def stretch(payouts: Sequence[Fraction]) -> Fraction:
        factors = [pays / line.now for line, pays in zip(lines, payouts, strict=True)]
        return max(factors) / min(factors)

    stretches = list(map(stretch, found))
    return [each <= _MOST_STRETCH * min(stretches) for each in stretches]


def paytables(
    lines: Sequence[Movable], wanted: Fraction, within: Fraction, most: int
) -> list[list[Fraction]]:
    """Payouts whose worth adds up to about `wanted`, with rarer lines never paying less.

    Those that best keep the shape of the present paytable come first. Doubles only choose here.
    """
    import numpy as np

    order = sorted(range(len(lines)), key=lambda at: -lines[at].probability)
    scale = max(float(wanted / sum(line.worth * line.now for line in lines)), 1e-9)
    slack = float(within) + 1e-12
    chosen, worth, cost = np.zeros((1, 0), np.intp), np.zeros(1), np.zeros(1)
    floor = highest = np.zeros(1)  # among the commoner lines, and among all so far
    for done, line in enumerate((lines[at] for at in order), 1):
        later = [lines[at] for at in order[done:]]
        if done > 1 and line.probability < lines[order[done - 2]].probability:
            floor = highest
        pays = np.array(list(map(float, line.choices)))
        total = worth[:, None] + float(line.worth) * pays
        least = pays * float(
            sum(each.worth for each in later if each.probability < line.probability)
        )
        greatest = float(sum(each.worth * each.choices[-1] for each in later))
        fits = (pays >= floor[:, None]) & (total + least <= float(wanted) + slack)
        rows, columns = np.nonzero(fits & (total + greatest >= float(wanted) - slack))
        worth = total[rows, columns]
        cost = cost[rows] + np.log(pays / (scale * float(line.now)))[columns] ** 2
        # What is left for the later lines to make up foretells how far they must move.
        usual = scale * float(sum(each.worth * each.now for each in later))
        needed = np.clip(usual, float(wanted) - slack - worth, float(wanted) + slack - worth)
        foreseen = np.log(np.maximum(needed / usual, 1e-9)) ** 2 if usual else 0
        kept = np.argsort(cost + foreseen, kind="stable")[: _KEPT if later else most]
        rows, columns, worth, cost = rows[kept], columns[kept], worth[kept], cost[kept]
        chosen = np.column_stack([chosen[rows], columns])
        floor, highest = floor[rows], np.maximum(highest[rows], pays[columns])
    by_line = chosen[:, np.argsort(order)].tolist()
    return [[line.choices[at] for line, at in zip(lines, row, strict=True)] for row in by_line]
