"""Chemin de fer as a game whose payoff is additive in each side's decisions, and its solution.

It is solved as a linear program, in fractions. Banker picks each chance of drawing, q, from 0 to 1,
to minimize Player's win under Player's best reply. For each of Player's few choices, a row says
that what drawing adds is `gain - loss`, and Player collects the gain. Player's strategy is the
dual solution.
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

RULES = ("parlor", "modern")
SIGHTS = ("totals", "banker-cards", "both-cards")
_PLAYER_CHOOSES_ON = 5
_MODERN_BANKER_CHOOSES = ((3, 9), (5, 4))  # a total, and Player's third value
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


def value_of(linear: Linear, player: Strategy) -> Fraction:
    return Fraction(sum(ways * (player[at] if at else 1) for at, ways in linear.items()))


@dataclass
class Duel:
    """Player's win in ways if Banker never chooses to draw; and what each draw adds to it."""

    total: int
    choices: list[Situation] = field(default_factory=list)  # Player's
    base: Linear = field(default_factory=Counter)
    banker_draws: dict[Situation, Linear] = field(default_factory=lambda: defaultdict(Counter))

    def against_best_banker(self, player: Strategy) -> Fraction:
        """Banker draws wherever that lowers Player's win."""
        changes = (min(value_of(each, player), Fraction(0)) for each in self.banker_draws.values())
        return (value_of(self.base, player) + sum(changes)) / self.total

    def against_best_player(self, banker: Strategy) -> Fraction:
        """Player draws wherever that raises the win."""

        def ways(at: Situation | None) -> Fraction:
            changes = (each[at] * banker.get(own, 0) for own, each in self.banker_draws.items())
            return Fraction(self.base[at] + sum(changes))

        return (ways(None) + sum(max(ways(at), Fraction(0)) for at in self.choices)) / self.total


class Model:
    def __init__(self, shoe: Shoe, standard: Tableau, rules: str, sight: str) -> None:
        self._rules, self._gone = rules, 0 if shoe.infinite else 1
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
        """Each pair of values, in order of total; its ways; and the counts that it leaves."""
        for first, second in sorted(
            combinations_with_replacement(VALUES, 2), key=lambda p: sum(p) % 10
        ):
            left = counts.copy()
            left[first] -= self._gone
            ways = counts[first] * left[second] * (1 if first == second else 2)
            left[second] -= self._gone
            yield (first, second), ways, left

    def _play(self, player: Situation, banker: Situation, ways: int, left: list[int]) -> None:
        """Add every way in which this opening can go on."""
        chooses = player.total == _PLAYER_CHOOSES_ON
        if player.total >= _PLAYER_CHOOSES_ON:  # drawing takes away what standing would win
            self._finish(
                player.total, banker, left, {None: ways, player: -ways} if chooses else {None: ways}
            )
        for third in VALUES if player.total <= _PLAYER_CHOOSES_ON else ():
            rest = left.copy()
            rest[third] -= self._gone
            facing = Situation(banker.total, banker.cards, third)
            self._finish(
                (player.total + third) % 10,
                facing,
                rest,
                {player if chooses else None: ways * left[third]},
            )

    def _finish(
        self, total: int, banker: Situation, left: list[int], ways: Mapping[Situation | None, int]
    ) -> None:
        """Banker's turn, against Player's final total."""
        out = banker.against is not None
        standing = _WINS[total][banker.total] * self._unused[out]
        drawing = sum(map(mul, left, _WINS_ON_A_DRAW[total][banker.total])) * self._unused[out + 1]
        chooses = (
            self._rules == "parlor" or (banker.total, banker.against) in _MODERN_BANKER_CHOOSES
        )
        must_draw = not chooses and self.banker_usually[banker]
        for at, each in ways.items():
            self.game.base[at] += each * (drawing if must_draw else standing)
            if chooses and each:
                self.game.banker_draws[banker][at] += each * (drawing - standing)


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
