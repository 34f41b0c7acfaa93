"""Solves play with no limit on coups. The expected visits x to the states satisfy x = b + Q x.

Q holds the chances of moving between nearby states, so it is banded. Doubles only guess at x. Each
guess is corrected by its residual, which is worked out in integers, and the last residual is what
bounds the error.
"""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import ceil, exp, expm1, inf, lcm, log
from typing import NamedTuple

import numpy as np

from exact_odds.bets.settlement import Payoff
from exact_odds.enclosed import Enclosed
from exact_odds.numeric import Array, one_thread
from exact_odds.sessions.ending import Bounds, Ending, Slack, Totals, exact_arrays
from exact_odds.sessions.play import Play
from exact_odds.sessions.tails import lundberg_rate

SCALE = 2**120  # of the integers that stand for x
_MOST_BAND_CELLS = 18_000_000
_MOST_OPERATIONS = 20_000_000_000
_CORRECTIONS = 3
_LEAST_BLOCK = 16
_MOST_MOVES = 1_000_000
_MOST_RUNGS = 20_000
CHANCE_OF_REACHING_CEILING = 1e-12  # with no goal, a ceiling so high stands in for one

State = tuple[int, int]  # the net in units, and the rung


class Moves(NamedTuple):
    """Distinct moves that have the same weight, each from a source state to its target."""

    sources: Array
    targets: Array
    weight: int


def _widths(moves: list[Moves]) -> tuple[int, int]:
    """How far below and above the diagonal the matrix reaches."""
    offsets = np.concatenate([[0], *(move.targets - move.sources for move in moves)])
    return int(offsets.max()), -int(offsets.min())


def is_affordable(size: int, moves: list[Moves]) -> bool:
    below, above = sorted(_widths(moves))
    cells = size * (2 * below + above + 1)
    return cells <= _MOST_BAND_CELLS and cells * below <= _MOST_OPERATIONS


def solve_banded(constants: Array, moves: list[Moves], total: int) -> tuple[Array, Fraction]:
    """Solve x = constants + Q x in large integers. Also return the total size of the residuals."""
    below, above = _widths(moves)
    if below > above:  # the work goes by the width below, so turn the states around
        last = len(constants) - 1
        turned = [Moves(last - move.sources, last - move.targets, move.weight) for move in moves]
        x, error = solve_banded(constants[::-1], turned, total)
        return x[::-1], error
    x, residual = np.zeros(len(constants), object), constants * total
    with one_thread():
        factors = _Factors(len(constants), moves, total)
        for _ in range(_CORRECTIONS):
            change = factors.solve((residual / total).astype(float))
            x += np.array(list(map(int, change.tolist())), object)
            residual = (constants - x) * total
            for sources, targets, weight in moves:
                np.add.at(residual, targets, x[sources] * weight)
    return x, Fraction(abs(residual).sum(), total)


class _Factors:
    """I - Q, factored by Gaussian elimination in blocks of rows. It needs no pivoting.

    A block's row runs from the diagonal square of the block before it to the end of the band.
    """

    def __init__(self, size: int, moves: list[Moves], total: int) -> None:
        below, self.above = _widths(moves)
        side = self.side = max(below, _LEAST_BLOCK)
        self.blocks = np.zeros((-(-size // side), side, 2 * side + self.above))
        self.blocks[:, range(side), range(side, 2 * side)] = 1
        for sources, targets, weight in moves:
            block, row = np.divmod(targets, side)
            self.blocks[block, row, sources - (block - 1) * side] -= weight / total
        upper = np.zeros((side, self.above))
        for rows in self.blocks:
            rows[:, side : side + self.above] -= rows[:, :side] @ upper
            rows[:, side : 2 * side] = np.linalg.inv(rows[:, side : 2 * side])
            upper = rows[:, 2 * side :] = rows[:, side : 2 * side] @ rows[:, 2 * side :]

    def solve(self, constants: Array) -> Array:
        side, above = self.side, self.above
        x = np.zeros((len(self.blocks) + 1) * side + above)  # with a block of zeros in front
        x[side : side + len(constants)] = constants
        placed = list(zip(range(side, len(x), side), self.blocks, strict=False))
        for at, rows in placed:
            left = x[at : at + side] - rows[:, :side] @ x[at - side : at]
            x[at : at + side] = rows[:, side : 2 * side] @ left
        for at, rows in reversed(placed):
            x[at : at + side] -= rows[:, 2 * side :] @ x[at + side : at + side + above]
        return x[side : side + len(constants)]


def _solve_in_fractions(start: int, size: int, moves: list[Moves], total: int) -> list[Fraction]:
    """Find the exact expected visits to each state from `start`, by elimination in fractions."""
    rows: list[dict[int, Fraction]] = [{} for _ in range(size)]  # the key `size` is the constant
    rows[start][size] = Fraction(1)
    for sources, targets, weight in moves:
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
            rows[target][source] = rows[target].get(source, 0) + Fraction(weight, total)
    for place, row in enumerate(rows):
        while (earlier := min(row, default=size)) < place:
            share = row.pop(earlier)
            for other, more in rows[earlier].items():
                row[other] = row.get(other, 0) + share * more
        leaving = 1 - row.pop(place, Fraction(0))
        rows[place] = {other: share / leaving for other, share in row.items()}
    x = [Fraction(0)] * size + [Fraction(1)]
    for place in reversed(range(size)):
        x[place] = sum((share * x[other] for other, share in rows[place].items()), Fraction(0))
    return x[:size]


def _work_for_fractions(size: int, moves: list[Moves]) -> int:
    """Estimate the work of solving in fractions, whose digits grow with the states eliminated."""
    below, above = _widths(moves)
    # The cost of each gcd grows with the square of the digits.
    return size * (below + 1) * (above + 1) * (30 + size**2 // 50)


def bounds_of(play: Play, top: Fraction) -> Bounds:
    """Bound endless play that stops at a net of `top`, by Wald's identities."""
    assert play.bankroll is not None and play.largest_multiple
    span = play.bankroll + top + play.largest_multiple * play.swing
    least, drift = min(play.first_multiple, Fraction(1)), abs(play.least_drift)
    multiples = span / drift if drift else span**2 / (play.payoff.variance * least)
    coups = multiples / least
    if play.sides:
        coups += (coups + 1) * play.sides.longest_wait()
    return Bounds(span if play.goal else play.bankroll, coups, multiples)


def height_out_of_reach(payoff: Payoff) -> float:
    """Find a gain that a losing game reaches only with CHANCE_OF_REACHING_CEILING."""
    nets, chances = np.array([*payoff], float).T
    if nets.max() <= 0:
        return 0
    return -log(CHANCE_OF_REACHING_CEILING) / max(lundberg_rate(nets, chances), 1e-100)


def _states(play: Play, ceiling: int) -> list[State] | None:
    """List the states in which play goes on, in order of net; None if there are too many."""
    floors: dict[int, int] = {}

    def goes_on(net: int, rung: int) -> bool:
        if rung not in floors:
            floors[rung] = play.floor(rung) or 0
        return floors[rung] <= net < ceiling

    states = [(0, 0)] if goes_on(0, 0) else []
    seen, most = set(states), _MOST_MOVES // len(play.payoff.weights)
    for net, rung in states:  # the list grows as it is read
        for shift, next_rung, _ in play.steps(rung):
            if (state := (net + shift, next_rung)) not in seen and goes_on(*state):
                seen.add(state)
                states.append(state)
        if len(states) > most or len(floors) > _MOST_RUNGS:
            return None
    return sorted(states)


def by_visits(play: Play, most_work: int, *, or_enclosed: bool = True) -> Ending | None:
    """Solve play with no limit on coups; None if it has too many states.

    The answer is in fractions if they take at most `most_work`. Otherwise it has an error bound if
    `or_enclosed` allows that, and is None if not.
    """
    if not play.largest_multiple:
        return None
    ceiling = play.ceiling
    if ceiling is None:
        height = Fraction(max(map(height_out_of_reach, play.payoffs))) * play.largest_multiple
        ceiling = ceil(height / play.unit) + 1
    if (states := _states(play, ceiling)) is None:
        return None
    place_of = {state: place for place, state in enumerate(states)}
    within: dict[tuple[int, int], list[tuple[int, int]]] = {}  # by a result's turn and weight
    leaving: list[tuple[int, int, int]] = []  # from a place, to a final net, with a weight
    for place, (net, rung) in enumerate(states):
        for turn, (shift, next_rung, weight) in enumerate(play.steps(rung)):
            if (target := place_of.get((net + shift, next_rung))) is None:
                leaving.append((place, net + shift, weight))
            else:
                within.setdefault((turn, weight), []).append((place, target))
    moves = []
    for (_, weight), pairs in within.items():
        sources, targets = np.array(pairs).T
        moves.append(Moves(sources, targets, weight))
    total, start = play.payoff.total, place_of[0, 0]
    passes_ceiling = play.goal is None and any(net >= ceiling for _, net, _ in leaving)
    if not passes_ceiling and _work_for_fractions(len(states), moves) <= most_work:
        fractions = _solve_in_fractions(start, len(states), moves, total)
        scale = lcm(*(part.denominator for part in fractions))
        visits, residual = [int(part * scale) for part in fractions], Fraction(0)
    elif or_enclosed and is_affordable(len(states), moves):
        constants, scale = np.zeros(len(states), object), SCALE
        constants[start] = scale
        solution, residual = solve_banded(constants, moves, total)
        visits = solution.tolist()
    else:
        return None
    final: Counter[int] = Counter()
    for place, net, weight in leaving:
        final[net] += visits[place] * weight
    # A residual is like players who start from other states, or are missing from them.
    missing = residual / scale
    if play.goal is None:
        missing += Fraction(sum(abs(final.pop(n)) for n in [*final] if n >= ceiling), scale * total)
    by_rung: Counter[int] = Counter()
    for (_, rung), count in zip(states, visits, strict=True):
        by_rung[rung] += count * total
    reached_goal = sum(weight for net, weight in final.items() if net >= ceiling)
    totals = Totals(ruin=final.total() - reached_goal, goal=reached_goal)
    for rung, weight in by_rung.items():
        totals.add_coup(play, rung, weight)
    slack, bounds = Slack(scale * total, missing=missing), bounds_of(play, ceiling * play.unit)
    ending = totals.ending(play, exact_arrays(final), slack, bounds)
    return ending if play.goal else replace(ending, ruin=Enclosed(1))


def chance_of_lasting(play: Play, coups: int) -> tuple[float, float]:
    """Bound the chance that steady, losing play outlasts `coups`, and the mean coups beyond.

    Both bounds are Chernoff's.
    """
    assert play.bankroll is not None
    nets, chances = np.array([(net * play.first_multiple, p) for net, p in play.payoff], float).T
    rates = np.geomspace(1e-7, 10, 400) / abs(nets).max()
    shrinks = np.log1p((chances * np.expm1(rates[:, None] * nets)).sum(axis=1))
    best = int(np.argmin(logs := rates * float(play.bankroll) + coups * shrinks))
    if logs[best] >= 0:
        return 1.0, inf
    chance = 2 * exp(max(logs[best], -600))  # doubled, which covers any rounding
    return chance, chance / -expm1(shrinks[best])
