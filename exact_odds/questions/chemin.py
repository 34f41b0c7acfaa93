"""Solves chemin de fer. Both sides choose whether to draw, so it is a zero-sum game.

The game is additive in each side's decisions, and is solved as a linear program, in fractions.
Banker picks each chance of drawing, q, from 0 to 1, to minimize Player's win under Player's best
reply. For each of Player's few choices, a row says that what drawing adds is `gain - loss`, and
Player collects the gain. Player's strategy is the dual solution.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, groupby
from operator import mul
from typing import Annotated, Any, NamedTuple

from exact_odds.document import (
    Block,
    Document,
    Fact,
    Facts,
    Heading,
    Items,
    Result,
    Table,
    facts_of,
    figures_data,
)
from exact_odds.document.assumed import document_on
from exact_odds.document.figures import Figure, Numeral, Share, Style
from exact_odds.game.cards import VALUES
from exact_odds.game.shoe import Shoe, counts_by_value, draws
from exact_odds.game.tableau import Tableau
from exact_odds.options import OneOf, Option, taking
from exact_odds.options.shared import ShoeOptions
from exact_odds.pricing.assumptions import Assumptions, assume_coups
from exact_odds.questions import Question

_RULES = {
    "parlor": "parlor: Player chooses on 5, and Banker always",
    "modern": "modern: Player chooses on 5; Banker on 3 against a 9, and on 5 against a 4",
}
_SIGHTS = {
    "totals": "totals: each side acts on its total",
    "banker-cards": "banker-cards: Banker may act on the two cards",
    "both-cards": "both-cards: each side may act on its two cards",
}
_LEGEND = (
    "Banker draws (D), stands (-) or mixes (M), by Banker's hand (down) and the value of Player's"
    " third card (across). A star marks a difference from punto banco."
)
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


class Duel:
    """The game's payoff in ways: Player's `base` win, and what each draw by Banker adds to it."""

    def __init__(self, shoe: Shoe, standard: Tableau, rules: str, sight: str) -> None:
        self._is_parlor, self._gone = rules == "parlor", 0 if shoe.infinite else 1
        self._unused = [draws(shoe, 2, after=4), draws(shoe, 1, after=5), 1]  # by third cards out
        self.total = draws(shoe)
        self.choices: list[Situation] = []  # Player's
        self.base: Linear = Counter()
        self.banker_draws: dict[Situation, Linear] = defaultdict(Counter)
        self.player_usually: dict[Situation, bool] = {}
        self.banker_usually: dict[Situation, bool] = {}
        for cards, hands, counts in self._hands(counts_by_value(shoe)):
            player = Situation(sum(cards) % 10, cards if sight == "both-cards" else None)
            for other, more, left in self._hands(counts):
                banker = Situation(sum(other) % 10, None if sight == "totals" else other)
                if standard.ends_coup(player.total, banker.total):
                    win = _WINS[player.total][banker.total]
                    self.base[None] += hands * more * self._unused[0] * win
                    continue
                if player not in self.player_usually:
                    self.player_usually[player] = standard.player_draws(player.total, banker.total)
                    if player.total == _PLAYER_CHOOSES_ON:
                        self.choices.append(player)
                for against in (None, *VALUES) if banker not in self.banker_usually else ():
                    usual = standard.banker_draws(player.total, banker.total, against)
                    self.banker_usually[banker._replace(against=against)] = usual
                self._play(player, banker, hands * more, left)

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
            self.base[at] += count * (drawing if must_draw else standing)
            if chooses and count:
                self.banker_draws[banker][at] += count * (drawing - standing)


def equilibrium(game: Duel) -> tuple[Strategy, Strategy]:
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


@dataclass(frozen=True)
class Decision:
    """A situation and the best chance of drawing in it. `against` is Player's third value."""

    total: int
    cards: tuple[int, int] | None
    against: int | None
    draws: Fraction
    punto_banco: bool  # whether the standard tableau draws here


@dataclass(frozen=True)
class Proof:
    """Player's expectation when each side's strategy meets the other's best reply."""

    lower: Annotated[Fraction, "Player gets at least", Share]
    upper: Annotated[Fraction, "Banker gives at most", Share]


@dataclass(frozen=True)
class Chemin(Result):
    """The solved game: Player's expectation at even money (`value`), and the best strategies."""

    assumptions: Assumptions
    rules: str
    sees: str
    value: Fraction
    player: tuple[Decision, ...]
    banker: tuple[Decision, ...]
    proof: Proof

    def document(self, style: Style) -> Document:
        on_five = [f"On {_hand(d)}, Player {_does(d, style)}." for d in self.player if d.total == 5]
        mixed = [
            f"On {_hand(d)} against {_faced(d)}, Banker {_does(d, style)}."
            for d in self.banker
            if 0 < d.draws < 1
        ]
        blocks: list[Block] = [
            f"With best play on both sides, Player's expectation at even money is"
            f" {style.text(Share(self.value))}.",
            Heading("Player"),
            "Player draws on 0 to 4, and stands on 6 and 7.",
            Items(on_five),
            Heading("Banker"),
            _LEGEND,
            _chart(self.banker),
            *([Items(mixed)] if mixed else []),
            Heading("Proof"),
            "Each strategy's guarantee against the best reply. They meet, so neither can be"
            " bettered.",
            Facts([(fact.label, Numeral(fact.value.value)) for fact in facts_of(self.proof)]),
        ]
        data = {
            "value": Share(self.value),
            "player": [_data(decision, banker=False) for decision in self.player],
            "banker": [_data(decision, banker=True) for decision in self.banker],
            "proof": figures_data(self.proof),
        }
        records: list[dict[str, Figure]] = [
            {"hand": hand, **_data(d, banker=True), "cards": _cards(d), "value": Share(self.value)}
            for hand, decisions in (("player", self.player), ("banker", self.banker))
            for d in decisions
        ]
        stated = [
            Fact("rules", "Rules", self.rules, _RULES[self.rules]),
            Fact("sees", "Sees", self.sees, _SIGHTS[self.sees]),
        ]
        return document_on(
            self.assumptions, data, blocks, records, leave_out=["tableau"], more=stated
        )


def _cards(decision: Decision) -> str:
    return "+".join(map(str, decision.cards or ()))


def _hand(decision: Decision) -> str:
    return f"{decision.total} ({_cards(decision)})" if decision.cards else str(decision.total)


def _faced(decision: Decision) -> str:
    return "a stand" if decision.against is None else f"a third card worth {decision.against}"


def _does(decision: Decision, style: Style) -> str:
    if 0 < decision.draws < 1:
        rounded = "" if style.exact else f" ({style.text(Share(decision.draws))})"
        return f"draws with chance {decision.draws}{rounded}"
    return "draws" if decision.draws else "stands"


def _mark(decision: Decision) -> str:
    letter = "M" if 0 < decision.draws < 1 else "D" if decision.draws else "-"
    return letter if decision.draws == decision.punto_banco else f"{letter}*"


def _chart(banker: tuple[Decision, ...]) -> Table:
    """Tabulate Banker's strategy: a row for each total, split where its hands play differently."""
    rows = []
    for total, of_total in groupby(banker, lambda decision: decision.total):
        alike: dict[tuple[str, ...], list[str]] = {}
        for cards, decisions in groupby(of_total, _cards):
            alike.setdefault(tuple(map(_mark, decisions)), []).append(cards)
        for marks, hands in alike.items():
            rows.append([f"{total} ({' '.join(hands)})" if len(alike) > 1 else str(total), *marks])
    return Table(("Banker", "Stood", *map(str, VALUES)), rows)


def _data(decision: Decision, *, banker: bool) -> dict[str, Any]:
    against = {"against": decision.against} if banker else {}
    return {"total": decision.total, "cards": decision.cards, **against, "draws": decision.draws}


class CheminOptions(ShoeOptions):
    rules: Option[str, str] = Option(
        "Rules",
        "parlor|modern",
        "Banker chooses always (the default), or in two cases.",
        OneOf([*_RULES], {"parlour": "parlor"}),
        default="parlor",
        confused_with=("--tableau", "--commission", "--bet"),
        hint="The game is solved at even money, and --rules says who may choose.",
    )
    sees: Option[str, str] = Option(
        "Sees",
        "WHAT",
        "totals (the default), banker-cards or both-cards.",
        OneOf([*_SIGHTS]),
        default="totals",
    )


@taking(CheminOptions)
def chemin(options: CheminOptions) -> Chemin:
    """The game's value and an optimal strategy for each side, with the proof that they are.

    `rules` is "parlor" or "modern"; `sees` is "totals", "banker-cards" or "both-cards".

    >>> chemin(decks="inf").value
    Fraction(-679568, 53094899)
    """
    assumptions = assume_coups(options)
    game = Duel(assumptions.shoe, assumptions.tableau, options.rules, options.sees)
    player, banker = equilibrium(game)
    proof = Proof(game.against_best_banker(player), game.against_best_player(banker))
    if proof.lower != proof.upper:
        raise ArithmeticError("the strategies found are not optimal")
    strategies = _decisions(game.player_usually, player), _decisions(game.banker_usually, banker)
    return Chemin(assumptions, options.rules, options.sees, proof.lower, *strategies, proof)


def _decisions(usual: dict[Situation, bool], chosen: Strategy) -> tuple[Decision, ...]:
    """List a side's decisions: as chosen where it has a choice, and else as in punto banco."""
    chances = {at: chosen.get(at, Fraction(draws)) for at, draws in usual.items()}
    return tuple(Decision(*at, chance, usual[at]) for at, chance in chances.items())


QUESTION = Question(
    "chemin",
    chemin,
    help="It gives the game's value, both sides' best strategies, and the proof.",
    examples={
        "How is chemin de fer best played?": "--decks inf",
        "What if both hands' cards are seen?": "--decks 6 --sees both-cards",
    },
)
