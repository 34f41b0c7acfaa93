"""Exact ways and edges of bets, for arrays of shoes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from exact_odds.bets.bet import LOSE, NOT_OFFERED, Bet
from exact_odds.bets.expression import apply, constant
from exact_odds.engine.arrays import Array
from exact_odds.engine.batches import Batch
from exact_odds.engine.joint import Coups
from exact_odds.errors import LimitError
from exact_odds.game.cards import Detail
from exact_odds.game.shoe import Shoe
from exact_odds.pricing.assumptions import Assumptions
from exact_odds.pricing.line_weights import hits_of

_MOST_LINES_TOGETHER = 300


class Payoffs:
    """A `Payoff` for each of many shoes: every net has an array of weights."""

    def __init__(self, weights: dict[Fraction, Array]) -> None:
        self.weights = weights

    def __getitem__(self, shoes: Array) -> "Payoffs":
        return Payoffs({net: each[shoes] for net, each in self.weights.items()})

    def edge_ratios(self) -> Iterator[tuple[int, int]]:
        """Each edge as a numerator and a denominator, which is 0 if the bet is never placed."""
        scale = lcm(*(net.denominator for net in self.weights))
        losses = np.array([int(-net * scale) for net in self.weights], object)
        weights = np.array(list(self.weights.values()))
        lost, staked = losses @ weights.astype(object), weights.sum(axis=0).astype(object) * scale
        return zip(lost.tolist(), staked.tolist(), strict=True)

    def exact_edges(self) -> list[Fraction | None]:
        return [Fraction(lost, staked) if staked else None for lost, staked in self.edge_ratios()]

    def nearest_edges(self) -> list[float | None]:
        """Python rounds a quotient of integers correctly, however long they are."""
        return [lost / staked if staked else None for lost, staked in self.edge_ratios()]


class Pricer:
    """The assumed bets, on any number of shoes whose columns are the labels of `detail`."""

    def __init__(self, assumptions: Assumptions, detail: Detail) -> None:
        self.assumptions = assumptions
        self.nets = {key: assumptions.terms.nets(bet) for key, bet in assumptions.bets.items()}
        selectors = {key: bet.selector for key, bet in assumptions.bets.items()}
        self.batch = Batch(selectors, assumptions.coups, detail)

    def line_ways(self, rows: Array) -> dict[str, list[Array]]:
        """For each bet, the ways of each line, ending with the losing remainder."""
        found = {}
        for key, ways in self.batch.ways(rows).items():
            never = np.zeros_like(next(iter(ways.values())))
            found[key] = [ways.get(line, never) for line in range(len(self.nets[key]))]
        return found

    def payoffs(self, rows: Array) -> dict[str, Payoffs]:
        found = {}
        for key, by_line in self.line_ways(rows).items():
            weights: dict[Fraction, Array] = {}
            for net, ways in zip(self.nets[key], by_line, strict=True):
                weights[net] = weights[net] + ways if net in weights else ways
            found[key] = Payoffs(weights)
            if self.assumptions.bets[key].multipliers:
                found[key] = self._shoe_by_shoe(key, rows)
        return found

    def _shoe_by_shoe(self, key: str, rows: Array) -> Payoffs:
        """Two nets whose weights give the edge alone: an array for each product takes gigabytes."""
        bet, (lost, rest) = self.assumptions.bets[key], np.zeros((2, len(rows)), object)
        for place, row in enumerate(rows.tolist()):
            hits = hits_of(key, self.assumptions, Shoe(tuple(row)))  # it has a column for each card
            if (payoff := self.assumptions.terms.payoff(bet, hits)).total:
                top, bottom = (-payoff.mean).as_integer_ratio()
                lost[place], rest[place] = top, bottom - top
        return Payoffs({LOSE: lost, Fraction(0): rest})


class Together:
    """Some bets on the same coup, each with the money that it nets on each of its lines."""

    def __init__(
        self, bets: Sequence[tuple[Bet, Sequence[Fraction]]], coups: Coups, detail: Detail
    ) -> None:
        selector, self.net_of = constant(0), [Fraction(0)]
        for bet, nets in bets:
            lines = range(bet.selector.low, bet.selector.high + 1)
            selector = apply("add", apply("mul", selector, len(lines)), bet.selector, -lines[0])
            own = [0 if line == NOT_OFFERED else nets[line] for line in lines]
            self.net_of = [net + more for net in self.net_of for more in own]
            if len(self.net_of) > _MOST_LINES_TOGETHER:
                raise _too_slow_together()
        self.batch = Batch({"these bets together": selector}, coups, detail)
        if not self.batch.is_quick:
            raise _too_slow_together()

    def ways(self, rows: Array) -> Iterator[tuple[Fraction, Array]]:
        """A net may come more than once."""
        (by_lines,) = self.batch.ways(rows).values()
        return ((self.net_of[lines], ways) for lines, ways in by_lines.items())


def _too_slow_together() -> LimitError:
    return LimitError.phrased(
        "{wagers}: these bets take too long to price together before every coup. Use fewer,"
        " or ones that read less of the cards."
    )
