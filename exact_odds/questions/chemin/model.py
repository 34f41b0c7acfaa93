"""Builds chemin de fer as a zero-sum game, additive in each side's decisions, and solves it.

It is solved as a linear program, in fractions. Banker picks each chance of drawing, q, from 0 to 1,
to minimize Player's win under Player's best reply. For each of Player's few choices, a row says
that what drawing adds is `gain - loss`, and Player collects the gain. Player's strategy is the dual
solution.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement
from operator import mul
from typing import NamedTuple

from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau

_PLAYER_CHOOSES_ON = 5
_MODERN_BANKER_CHOOSES = ((3, 9), (5, 4))  # a total, and Player's third value
_PAIRS = sorted(combinations_with_replacement(VALUES, 2), key=lambda pair: sum(pair) % 10)
# Player's win, by Player's total and Banker's; and by the card that Banker then draws.
_WINS = [[(player > banker) - (player < banker) for banker in VALUES] for player in VALUES]
_WINS_ON_A_DRAW = [[row[banker:] + row[:banker] for banker in VALUES] for row in _WINS]

Pair = tuple[int, int]
ZERO, ONE = Fraction(0), Fraction(1)


class Situation(NamedTuple):
    """What a side knows when it decides."""

    total: int
    cards: Pair | None
    against: int | None = None


Strategy = Mapping[Situation, Fraction]  # the chance of drawing, wherever there is a choice
Linear = Counter[Situation | None]  # a constant, under None, and what each draw by Player adds
Ways = Mapping[Situation | None, int]  # the same, for one way in which a coup can go


def _value_of(linear: Linear, player: Strategy) -> Fraction:
    return Fraction(sum(ways * (player[at] if at else 1) for at, ways in linear.items()))


@dataclass
class Duel:
    """The game's payoff in ways: Player's `base` win, and what each draw by Banker adds to it."""

    total: int
    choices: list[Situation] = field(default_factory=list)  # Player's
    base: Linear = field(default_factory=Counter)
    banker_draws: dict[Situation, Linear] = field(default_factory=lambda: defaultdict(Counter))

    def against_best_banker(self, player: Strategy) -> Fraction:
        """Player's expectation with this strategy, if Banker draws wherever that lowers it."""
        changes = (min(_value_of(adds, player), Fraction(0)) for adds in self.banker_draws.values())
        return (_value_of(self.base, player) + sum(changes)) / self.total

    def against_best_player(self, banker: Strategy) -> Fraction:
        """Player's expectation against this strategy, drawing wherever that raises it."""

        def ways(at: Situation | None) -> Fraction:
            changes = (adds[at] * banker.get(seen, 0) for seen, adds in self.banker_draws.items())
            return Fraction(self.base[at] + sum(changes))

        return (ways(None) + sum(max(ways(at), Fraction(0)) for at in self.choices)) / self.total


class Model:
    def __init__(self, shoe: Shoe, standard: Tableau, rules: str, sight: str) -> None:
        self._is_parlor, self._gone = rules == "parlor", 0 if shoe.infinite else 1
        self._unused = [draws(shoe, 2, after=4), draws(shoe, 1, after=5), 1]  # by third cards out
        self.game = Duel(draws(shoe))
        self.player_usually: dict[Situation, bool] = {}
        self.banker_usually: dict[Situation, bool] = {}
        for cards, hands, counts in self._hands(counts_by_value(shoe)):
            player = Situation(sum(cards) % 10, cards if sight == "both-cards" else None)
            for other, more, left in self._hands(counts):
                banker = Situation(sum(other) % 10, None if sight == "totals" else other)
                if standard.ends_coup(player.total, banker.total):
                    win = _WINS[player.total][banker.total]
                    self.game.base[None] += hands * more * self._unused[0] * win
                    continue
                if player not in self.player_usually:
                    self.player_usually[player] = standard.player_draws(player.total, banker.total)
                    if player.total == _PLAYER_CHOOSES_ON:
                        self.game.choices.append(player)
                for against in (None, *VALUES) if banker not in self.banker_usually else ():
                    usual = standard.banker_draws(player.total, banker.total, against)
                    self.banker_usually[banker._replace(against=against)] = usual
                self._play(player, banker, hands * more, left)

    def _hands(self, counts: list[int]) -> Iterator[tuple[Pair, int, list[int]]]:
        """Yield each pair of values in order of total, with its ways and the counts left."""
        for first, second in _PAIRS:
            left = counts.copy()
            left[first] -= self._gone
            ways = counts[first] * left[second] * (1 if first == second else 2)
            left[second] -= self._gone
            yield (first, second), ways, left

    def _play(self, player: Situation, banker: Situation, ways: int, left: list[int]) -> None:
        """Add to the game every way in which these two opening hands can be played out."""
        chooses = player.total == _PLAYER_CHOOSES_ON
        if player.total >= _PLAYER_CHOOSES_ON:  # drawing takes away what standing would win
            standing: Ways = {None: ways, player: -ways} if chooses else {None: ways}
            self._finish(player.total, banker, left, standing)
        for third in VALUES if player.total <= _PLAYER_CHOOSES_ON else ():
            rest = left.copy()
            rest[third] -= self._gone
            facing = Situation(banker.total, banker.cards, third)
            drawing = {player if chooses else None: ways * left[third]}
            self._finish((player.total + third) % 10, facing, rest, drawing)

    def _finish(self, total: int, banker: Situation, left: list[int], ways: Ways) -> None:
        """Add to the game what Banker's standing or drawing gives against Player's `total`."""
        out = banker.against is not None
        standing = _WINS[total][banker.total] * self._unused[out]
        drawing = sum(map(mul, left, _WINS_ON_A_DRAW[total][banker.total])) * self._unused[out + 1]
        chooses = self._is_parlor or (banker.total, banker.against) in _MODERN_BANKER_CHOOSES
        must_draw = not chooses and self.banker_usually[banker]
        for at, count in ways.items():
            self.game.base[at] += count * (drawing if must_draw else standing)
            if chooses and count:
                self.game.banker_draws[banker][at] += count * (drawing - standing)


def equilibrium(game: Duel) -> tuple[dict[Situation, Fraction], dict[Situation, Fraction]]:
    """Find optimal strategies for Player and Banker. Banker's omits choices that never matter."""
    banker: dict[Situation, Fraction] = {}
    open_choices = []
    for situation, change in game.banker_draws.items():
        least = change[None] + sum(min(change[at], 0) for at in game.choices)
        most = change[None] + sum(max(change[at], 0) for at in game.choices)
        if least < 0 < most:
            open_choices.append(situation)
        elif least or most:  # nearly all are plain, whatever Player does
            banker[situation] = Fraction(most <= 0)
    changes = [game.banker_draws[situation] for situation in open_choices]
    size, bounded = len(game.choices), len(changes)
    costs = [*(Fraction(change[None]) for change in changes), *[ONE] * size, *[ZERO] * size]
    rows, basis, values = [], [], [ZERO] * len(costs)
    for row, at in enumerate(game.choices):
        adds = game.base[at] + sum(game.banker_draws[seen][at] * q for seen, q in banker.items())
        sign = 1 if adds >= 0 else -1
        unit = [Fraction(place == row) for place in range(size)]
        whole = [*(Fraction(-change[at]) for change in changes), *unit, *(-entry for entry in unit)]
        rows.append([sign * entry for entry in whole])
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
    """Move `values` to the least cost by the simplex method, and return the reduced costs.

    The first `bounded` values are at most 1. Taking the first variable that will do, as Bland's
    rule does, rules out cycling.
    """
    reduced = costs
    for basic, row in zip(basis, rows, strict=True):
        reduced = _minus_multiple(reduced, costs[basic], row)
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
            pivot = [entry / rows[place][entering] for entry in rows[place]]
            rows[:] = [_minus_multiple(row, row[entering], pivot) for row in rows]
            rows[place], basis[place] = pivot, entering
            reduced = _minus_multiple(reduced, cost, pivot)


def _minus_multiple(row: list[Fraction], times: Fraction, other: list[Fraction]) -> list[Fraction]:
    return [entry - times * taken for entry, taken in zip(row, other, strict=True)]
