"""Holds the logged coups as arrays, and evaluates bets' conditions on their cards."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from exact_odds.bets.bet import Bet
from exact_odds.bets.expression import CardFact, Expression, HandFact, detail_read, nodes
from exact_odds.bets.facts import NEXT_CARDS, OUTCOME, TOTALS, turns_read
from exact_odds.engine import Coups, joint
from exact_odds.engine.arrays import program
from exact_odds.errors import InputError
from exact_odds.game.cards import ANY_TEN, BY_VALUE, Detail
from exact_odds.game.decisions import STOOD, rules_of
from exact_odds.game.game import HANDS, OUTCOMES, Position, dealing_order
from exact_odds.game.shoe import Shoe, filing_place
from exact_odds.game.tableau import Tableau
from exact_odds.logs.cells import BLANK, KINDS, LOGGED_CARDS, NO_HAND, UNMARKED
from exact_odds.numeric import Array
from exact_odds.pricing.assumptions import Assumptions

# These are indexed by a card's digit (see cells.py). The first entry is for no card.
PLACES = np.array([0, *map(filing_place, LOGGED_CARDS)], np.int8)
HAS_RANK = np.array([True, *(card.rank != ANY_TEN for card in LOGGED_CARDS)])
HAS_SUIT = np.array([True, *(card.suit is not None for card in LOGGED_CARDS)])
_VALUES = np.array([0, *(card.value for card in LOGGED_CARDS)], np.int8)
_TEXTS = ["", *map(str, LOGGED_CARDS)]


class Hand:
    """The cards, values and totals of one hand, such as Player's, as arrays over all the rows."""

    def __init__(self, numbers: Array) -> None:
        numbers = numbers & UNMARKED
        self.cards = np.array([(numbers // KINDS**at % KINDS).astype(np.int8) for at in range(3)])
        self.values = _VALUES[self.cards]
        self.drew = self.cards[2] > 0
        self.third = np.where(self.drew, self.values[2], np.int8(STOOD))
        self.initial = (self.values[0] + self.values[1]) % 10
        self.total = (self.initial + self.values[2]) % 10

    def text(self, row: int) -> str:
        return " ".join(_TEXTS[card] for card in self.cards[:, row].tolist()).strip()


def keeps_to(tableau: Tableau, player: Hand, banker: Hand) -> Array:
    """Tell for each row whether both hands drew or stood as the tableau says."""
    rules, opening = rules_of(tableau), (player.initial, banker.initial)
    banker_draws = rules.banker[(*opening, player.third)]
    return np.asarray((player.drew == rules.player[opening]) & (banker.drew == banker_draws))


def winners(player: Array, banker: Array) -> Array:
    """Return the index in OUTCOMES of each row's winner: the higher total, even if over 9."""
    return np.select([player > banker, banker > player], [np.int8(0), np.int8(1)], np.int8(2))


class LoggedCoups:
    """The hands, totals and winner in each row of a log, as arrays.

    A row without cards has the totals that it logs, or else made-up ones that give its winner.
    """

    def __init__(self, fields: Mapping[str, Array], assumptions: Assumptions) -> None:
        self.tableau, self.lines = assumptions.tableau, fields["line"]
        self.game, self.assumptions = assumptions.game, assumptions
        self.titles = [*map(str.title, self.game.outcomes)]
        self.hands = {hand: Hand(fields[hand]) for hand in HANDS}
        self.player, self.banker = self.hands.values()
        self.has_cards = fields["player"] != NO_HAND
        blank = np.full(len(self.lines), BLANK, np.int8)
        winner = fields.get("winner", blank)
        totals = [fields.get(f"{hand}_total", blank) for hand in HANDS]
        self.has_totals = self.has_cards | np.all(np.not_equal(totals, BLANK), axis=0)
        for place, (hand, logged) in enumerate(zip(self.hands.values(), totals, strict=True)):
            stand_in = np.where(self.has_totals, logged % 10, winner == place)
            hand.total = np.where(self.has_cards, hand.total, stand_in)
        self.outcome = self._outcomes(winner)
        self.logged_outcome = np.where(winner == BLANK, self.outcome, winner)
        # Without cards the winner has the last word, since some logs put 0 for unknown totals.
        self.dealt_outcome = np.where(self.has_cards, self.outcome, self.logged_outcome)
        self.starts_record, self.first_row = ~fields["continues"], fields["first"]
        self.is_new = self.first_row == np.arange(len(self.lines))

    def _outcomes(self, logged: Array) -> Array:
        return winners(self.player.total, self.banker.total)

    def text(self, row: int) -> str:
        if self.has_cards[row]:
            first, second, _ = self.titles
            return f"{first} {self.player.text(row)}, {second} {self.banker.text(row)}"
        if self.has_totals[row]:
            return f"totals of {self.player.total[row]} and {self.banker.total[row]}, no cards"
        return f"result {self.titles[self.outcome[row]]}, no cards"

    def from_shoe(self, rows: Array) -> dict[Position, Array]:
        """Return the digit of each card dealt from the shoe in these rows, or 0 for no card."""
        positions = dealing_order(self.tableau, True, True)
        return {at: self.hands[at.hand].cards[at.order, rows] for at in positions}

    def known_to(self, detail: Detail) -> Array:
        """Tell for each row whether all its cards show the ranks and suits that `detail` needs."""
        enough = (HAS_RANK | (not detail.ranks)) & (HAS_SUIT | (not detail.suits))
        cards = [*self.player.cards[bool(self.tableau.printed) :], *self.banker.cards]
        return np.asarray(np.all([enough[each] for each in cards], axis=0) & self.has_cards)

    def can_settle(self, bet: Bet) -> Array:
        """Tell for each row whether it shows all that the bet needs. Undealt cards never show."""
        if _reads_only_final_totals(bet.selector):
            return np.asarray(self.has_totals | _reads_only_the_winner(bet.selector))
        cards = 4 - bool(self.tableau.printed) + self.player.drew.astype(np.int8) + self.banker.drew
        has_enough = cards > max(turns_read(bet.selector), default=0)
        return np.asarray(self.known_to(bet.detail_needed) & has_enough)

    def values_of(self, expression: Expression, rows: Array) -> Array:
        columns: dict[object, Array] = {}
        for name, hand in self.hands.items():
            columns[name, "total"] = hand.total[rows]
            if _reads_only_final_totals(expression):
                continue
            columns |= {Position(name, at): PLACES[hand.cards[at, rows]] for at in range(3)}
            columns[name, "initial"] = hand.initial[rows]
            columns[name, "drew"] = hand.drew[rows].view(np.int8)
            natural = np.isin(hand.initial[rows], sorted(self.tableau.naturals))
            columns[name, "natural"] = natural.view(np.int8)
            columns[name, "suited"] = np.array(not self.tableau.printed, np.int8)
        if turns_read(expression):
            dealt = [columns[at] for at in dealing_order(self.tableau, True, True)]
            dealt[-2] = np.where(self.player.drew[rows], dealt[-2], dealt[-1])
            columns |= dict(zip(NEXT_CARDS, [*dealt, dealt[-1]], strict=False))
        return np.broadcast_to(program([expression])(columns)[0], len(rows))


class CoupsWithoutDraws(LoggedCoups):
    """The coups of a game that ranks hands in its own way, so that totals do not say who won."""

    def _outcomes(self, logged: Array) -> Array:
        outcome, self.has_totals = self.assumptions.vocabulary.outcome, self.has_cards
        if len(vague := np.flatnonzero(self.has_cards & ~self.known_to(detail_read(outcome)))):
            raise InputError(
                f"line {self.lines[vague[0]]}: {self.game.name} needs"
                f" {BY_VALUE.lacks(detail_read(outcome))} to rank the hands. Log cards like Kh."
            )
        ranked = self._on_cards(outcome, np.arange(len(logged)))
        return np.where(self.has_cards, ranked, logged).astype(np.int8)

    def from_shoe(self, rows: Array) -> dict[Position, Array]:
        hands = self.player, self.banker
        positions = NEXT_CARDS[: self.game.most_cards]
        return {at: hands[at.order % 2].cards[at.order // 2, rows] for at in positions}

    def _by_outcome(self, expression: Expression) -> dict[int, int] | None:
        """Map each outcome to the expression's value, or return None if it depends on more."""
        outcome = self.assumptions.vocabulary.outcome
        pairs = joint([outcome, expression], Shoe.from_decks(8), Coups(self.tableau))
        values = {pair[0]: pair[1] for pair in pairs}
        return values if len(values) == len(pairs) else None

    def can_settle(self, bet: Bet) -> Array:
        is_known = self.known_to(bet.detail_needed)
        return is_known | bool(not is_known.all() and self._by_outcome(bet.selector))

    def values_of(self, expression: Expression, rows: Array) -> Array:
        if self.has_cards[rows].all() or not (values := self._by_outcome(expression)):
            return self._on_cards(expression, rows)
        return np.array([values.get(at, expression.high) for at in range(3)])[self.outcome[rows]]

    def _on_cards(self, expression: Expression, rows: Array) -> Array:
        digits = self.from_shoe(rows)
        columns: dict[object, Array] = {at: PLACES[cards] for at, cards in digits.items()}
        return np.broadcast_to(program([expression])(columns)[0], len(rows))


def _reads_only_final_totals(expression: Expression) -> bool:
    leaves = (node for node in nodes(expression) if isinstance(node, CardFact | HandFact))
    return all(leaf in TOTALS for leaf in leaves)


def _reads_only_the_winner(expression: Expression) -> bool:
    totals = dict(zip(product(HANDS, ["total"]), np.indices((10, 10)), strict=True))
    values, outcomes = np.broadcast_arrays(*program([expression, OUTCOME])(totals))
    return all(np.ptp(values[outcomes == place]) == 0 for place in range(len(OUTCOMES)))
