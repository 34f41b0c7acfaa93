"""The logged coups as arrays, with the cards as they lie."""

import numpy as np

from exact_odds.bets.bet import Bet, detail_needed
from exact_odds.bets.expression import Expression
from exact_odds.bets.facts import NEXT_CARDS, turns_read
from exact_odds.engine.arrays import Array, program
from exact_odds.engine.rules import STOOD
from exact_odds.game.cards import ANY_TEN, Detail
from exact_odds.game.coup import HANDS, Position, dealing_order
from exact_odds.game.shoe import filing_place
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.log_cells import BLANK, KINDS, LOGGED_CARDS
from exact_odds.inputs.logs import Log

# By a card's digit; the first entry is for no card.
_VALUES = np.array([0, *(card.value for card in LOGGED_CARDS)], np.int8)
_PLACES = np.array([0, *map(filing_place, LOGGED_CARDS)], np.int8)
_HAS_RANK = np.array([True, *(card.rank != ANY_TEN for card in LOGGED_CARDS)])
_HAS_SUIT = np.array([True, *(card.suit is not None for card in LOGGED_CARDS)])
_TEXTS = ["", *map(str, LOGGED_CARDS)]


def winners(player: Array, banker: Array) -> Array:
    """Places in OUTCOMES, for any totals, even unreduced ones."""
    return np.select([player > banker, banker > player], [np.int8(0), np.int8(1)], np.int8(2))


class Hand:
    def __init__(self, numbers: Array) -> None:
        self.cards = np.array([(numbers // KINDS**at % KINDS).astype(np.int8) for at in range(3)])
        self.values = _VALUES[self.cards]
        self.drew = self.cards[2] > 0
        self.third = np.where(self.drew, self.values[2], np.int8(STOOD))
        self.initial = (self.values[0] + self.values[1]) % 10
        self.total = (self.initial + self.values[2]) % 10

    def text(self, row: int) -> str:
        return " ".join(_TEXTS[card] for card in self.cards[:, row].tolist()).strip()


class Coups:
    def __init__(self, log: Log) -> None:
        self.hands = {hand: Hand(log.fields[hand]) for hand in HANDS}
        self.player, self.banker = self.hands.values()
        self.outcome = winners(self.player.total, self.banker.total)
        logged = log.fields.get("winner", self.outcome)
        self.logged_outcome = np.where(logged == BLANK, self.outcome, logged)
        # Each bet on a coup may have its own row, from one line of JSON or several of a table.
        self.starts_line = np.diff(log.fields["line"], prepend=0) > 0
        self.is_new = self.starts_line.copy()
        if "same_coup" in log.fields:
            same_cards = np.all([np.diff(log.fields[hand]) == 0 for hand in HANDS], axis=0)
            self.is_new[1:] &= ~(same_cards & (log.fields["same_coup"][1:] == 1))

    def text(self, row: int) -> str:
        return f"Player {self.player.text(row)}, Banker {self.banker.text(row)}"

    def known_to(self, detail: Detail) -> Array:
        """The rows whose cards are all logged in this much detail."""
        enough = (_HAS_RANK | (not detail.ranks)) & (_HAS_SUIT | (not detail.suits))
        return np.asarray(enough[np.vstack([self.player.cards, self.banker.cards])].all(axis=0))

    def can_settle(self, bet: Bet) -> Array:
        """The rows that show all that the bet reads. No log shows an unused card."""
        cards = 4 + self.player.drew.astype(np.int8) + self.banker.drew
        return np.asarray(
            self.known_to(detail_needed(bet)) & (cards > max(turns_read(bet.selector), default=0))
        )

    def values_of(self, expression: Expression, rows: Array, tableau: Tableau) -> Array:
        columns: dict[object, Array] = {}
        for name, hand in self.hands.items():
            columns |= {Position(name, at): _PLACES[hand.cards[at, rows]] for at in range(3)}
            columns[name, "initial"], columns[name, "total"] = hand.initial[rows], hand.total[rows]
            columns[name, "drew"] = hand.drew[rows].view(np.int8)
            natural = np.isin(hand.initial[rows], sorted(tableau.naturals))
            columns[name, "natural"] = natural.view(np.int8)
        columns["player", "suited"] = np.array(not tableau.printed, np.int8)
        if turns_read(expression):
            dealt = [columns[at] for at in dealing_order(tableau, True, True)]
            dealt[4] = np.where(self.player.drew[rows], dealt[4], dealt[5])
            columns |= dict(zip(NEXT_CARDS, dealt, strict=True))
        return np.broadcast_to(program([expression])(columns)[0], len(rows))
