"""Exact ways and edges for arrays of shoes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import lcm

import numpy as np

from exact_odds.assumptions import Assumptions
from exact_odds.batch.counts import sizes_of
from exact_odds.batch.kernel import Kernel
from exact_odds.bets.bet import FIRST_LINE, selector
from exact_odds.bets.expression import Expression
from exact_odds.engine.grid import Array
from exact_odds.engine.polynomial import Polynomial
from exact_odds.engine.tally import plan
from exact_odds.errors import located
from exact_odds.game.cards import DECK, Detail
from exact_odds.game.shoe import DRAW_SIZE, Shoe, filing_place
from exact_odds.game.tableau import Tableau

# No partial sum in the kernel exceeds (N + 1) N (N - 1) ... (N - 4), and doubles hold every integer
# up to 2^53. In int64 only the ways themselves must fit, since an overflow on the way wraps back.
MOST_CARDS_IN_FLOAT64 = 457
MOST_CARDS_IN_INT64 = 1_450

Groups = tuple[tuple[int, ...], ...]


class Pricer:
    """The ways that an expression takes a value in each of some groups, on any number of shoes."""

    def __init__(
        self, expression: Expression, groups: Groups, tableau: Tableau, detail: Detail
    ) -> None:
        self.groups, self.detail = groups, detail
        self.places = [filing_place(card) for card in detail.labels().values()]
        self.plan = plan(expression, tableau, tuple(sorted(self.places)))
        if isinstance(self.plan, Polynomial):
            # If every draw falls in some group, subtraction gives the last group for nothing.
            grouped = {value for group in groups for value in group}
            self.exhaustive = self.plan.covers_every_draw(grouped)
            coefficients = self.plan.coefficients(groups[:-1] if self.exhaustive else groups)
            self.kernel = Kernel(coefficients, self.plan.classes.size, self.plan.degree)
            self.classes = [self.plan.classes.class_of[place] for place in self.places]

    def ways(self, rows: Array) -> Array:
        """A row per shoe and a column per group."""
        sizes = sizes_of(rows)
        fits_int64 = sizes.max(initial=0) <= MOST_CARDS_IN_INT64
        ways = np.empty((len(rows), len(self.groups)), np.int64 if fits_int64 else object)
        if not isinstance(self.plan, Polynomial):
            for place, row in enumerate(rows.tolist()):
                ways[place] = self._one_shoe(row)
            return ways
        tiers = np.searchsorted([MOST_CARDS_IN_FLOAT64, MOST_CARDS_IN_INT64], sizes)
        for tier, arithmetic in enumerate((np.float64, np.int64, object)):
            if (chosen := tiers == tier).any():
                some = slice(None) if chosen.all() else chosen
                ways[some] = self._by_kernel(rows[some], sizes[some], arithmetic).T
        return ways

    def _by_kernel(self, rows: Array, sizes: Array, arithmetic: type) -> Array:
        counts = np.zeros((self.kernel.classes, len(rows)), np.int32)
        for start in range(0, len(rows), 4_096):  # a block at a time, to transpose within the cache
            block = counts[:, start : start + 4_096]
            for card_class, column in zip(self.classes, rows[start : start + 4_096].T, strict=True):
                block[card_class] += column
        ways = self.kernel(counts, arithmetic)
        sizes = sizes.astype(ways.dtype, copy=False)
        for out in range(self.kernel.degree, DRAW_SIZE):
            ways *= sizes - out
        return np.vstack([ways, all_draws(sizes) - ways.sum(axis=0)]) if self.exhaustive else ways

    def _one_shoe(self, row: list[int]) -> list[int]:
        counts = [0] * len(DECK)
        for place, count in zip(self.places, row, strict=True):
            counts[place] = count
        ways = self.plan.tally(Shoe(tuple(counts), self.detail))
        return [sum(ways.get(value, 0) for value in group) for group in self.groups]


pricer = lru_cache(maxsize=64)(Pricer)


def all_draws(sizes: Array) -> Array:
    draws = sizes.copy()
    for out in range(1, DRAW_SIZE):
        draws *= sizes - out
    return draws


class BetPricer:
    """One bet on any number of shoes. Lines that pay the same are counted together."""

    def __init__(self, key: str, assumptions: Assumptions, detail: Detail) -> None:
        bet = assumptions.bets[key]
        lines: dict[Fraction, list[int]] = {}
        for value, pays in enumerate(assumptions.terms.payouts(bet), FIRST_LINE):
            lines.setdefault(pays, []).append(value)
        self.payouts = list(lines)
        self.scale = lcm(*(pays.denominator for pays in lines))
        groups = tuple(map(tuple, lines.values()))
        with located(f"cannot price {key}"):
            self.pricer = pricer(
                selector(bet, assumptions.coups), groups, assumptions.tableau, detail
            )

    def edge_ratios(self, ways: Array) -> Iterator[tuple[int, int]]:
        """Each edge as a numerator and a denominator, which is 0 if the bet is never placed."""
        integers = ways.astype(object)
        losses = np.array([int(-pays * self.scale) for pays in self.payouts], object)
        return zip(
            (integers @ losses).tolist(), (integers.sum(axis=1) * self.scale).tolist(), strict=True
        )

    def exact_edges(self, rows: Array) -> list[Fraction | None]:
        ratios = self.edge_ratios(self.pricer.ways(rows))
        return [Fraction(lost, staked) if staked else None for lost, staked in ratios]

    def nearest_edges(self, rows: Array) -> list[float | None]:
        """Python rounds a quotient of integers correctly, however long they are."""
        ratios = self.edge_ratios(self.pricer.ways(rows))
        return [lost / staked if staked else None for lost, staked in ratios]
