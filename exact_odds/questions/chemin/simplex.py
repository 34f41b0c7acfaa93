"""Solves the game as a linear program, in fractions.

Banker picks each chance of drawing, q, from 0 to 1, to minimize Player's win under Player's best
reply. For each of Player's few choices, a row says that what drawing adds is `gain - loss`; Player
collects the gain. Player's strategy is the dual solution.
"""

from fractions import Fraction

from exact_odds.questions.chemin.model import Duel, Situation

ZERO, ONE = Fraction(0), Fraction(1)


def equilibrium(game: Duel) -> tuple[dict[Situation, Fraction], dict[Situation, Fraction]]:
    """Optimal strategies for Player and Banker, less Banker's choices that never matter."""
    banker: dict[Situation, Fraction] = {}
    open_choices = []
    for situation, change in game.banker_draws.items():
        least = change[None] + sum(min(change[at], 0) for at in game.choices)
        most = change[None] + sum(max(change[at], 0) for at in game.choices)
        if least < 0 < most:
            open_choices.append(situation)
        elif least or most:  # nearly all are plain, whatever Player does
            banker[situation] = Fraction(most <= 0)
    changes = [game.banker_draws[each] for each in open_choices]
    size, bounded = len(game.choices), len(changes)
    costs = [*(Fraction(change[None]) for change in changes), *[ONE] * size, *[ZERO] * size]
    rows, basis, values = [], [], [ZERO] * len(costs)
    for row, at in enumerate(game.choices):
        adds = game.base[at] + sum(game.banker_draws[own][at] * q for own, q in banker.items())
        sign = 1 if adds >= 0 else -1
        unit = [Fraction(place == row) for place in range(size)]
        whole = [*(Fraction(-change[at]) for change in changes), *unit, *(-each for each in unit)]
        rows.append([sign * each for each in whole])
        basis.append(bounded + row + size * (sign < 0))
        values[basis[-1]] = Fraction(sign * adds)
    reduced = _minimize(costs, rows, basis, values, bounded)
    banker |= dict(zip(open_choices, values, strict=False))
    return dict(zip(game.choices, reduced[bounded + size :], strict=True)), banker


def _minimize(
    costs: list[Fraction],
    rows: list[list[Fraction]],
    basis: list[int],
    values: list[Fraction],
    bounded: int,
) -> list[Fraction]:
    """Moves `values`, the first `bounded` of them at most 1, to an optimum; gives reduced costs.

    Taking the first variable that will do, as Bland's rule does, rules out cycling.
    """
    reduced = costs
    for basic, row in zip(basis, rows, strict=True):
        reduced = _less(reduced, costs[basic], row)
    while True:
        for entering, cost in enumerate(reduced):
            if (cost < 0 and not values[entering]) or (cost > 0 and values[entering]):
                break
        else:
            return reduced
        direction = 1 if cost < 0 else -1
        stops = [(ONE, entering)] if entering < bounded else []
        for basic, row in zip(basis, rows, strict=True):
            if (falls := direction * row[entering]) > 0:
                stops.append((values[basic] / falls, basic))
            elif falls < 0 and basic < bounded:
                stops.append(((values[basic] - 1) / falls, basic))
        step, leaving = min(stops)
        values[entering] += direction * step
        for basic, row in zip(basis, rows, strict=True):
            values[basic] -= direction * step * row[entering]
        if leaving != entering:
            place = basis.index(leaving)
            pivot = [each / rows[place][entering] for each in rows[place]]
            rows[:] = [_less(row, row[entering], pivot) for row in rows]
            rows[place], basis[place] = pivot, entering
            reduced = _less(reduced, cost, pivot)


def _less(row: list[Fraction], times: Fraction, other: list[Fraction]) -> list[Fraction]:
    return [one - times * each for one, each in zip(row, other, strict=True)]
