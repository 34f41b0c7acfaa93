"""The logged coups as arrays, with the cards as they lie."""

from itertools import product

import numpy as np

from exact_odds.bets.expression import Expression
from exact_odds.bets.traversal import evaluate
from exact_odds.engine.grid import Array, OnArrays, narrowest
from exact_odds.game.cards import ANY_TEN, VALUES, Detail
from exact_odds.game.coup import HANDS
from exact_odds.game.shoe import filing_place
from exact_odds.game.tableau import Tableau
from exact_odds.inputs.log_cells import BLANK, KINDS, LOGGED_CARDS
from exact_odds.inputs.logs import Log

STOOD = 10  # in place of a third card's value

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

    def values_of(self, expression: Expression, rows: Array, tableau: Tableau) -> Array:
        return evaluate(expression, _OnRows(self, rows, tableau))


class _OnRows(OnArrays):
    def __init__(self, coups: Coups, rows: Array, tableau: Tableau) -> None:
        self.hands, self.rows, self.naturals = coups.hands, rows, sorted(tableau.naturals)

    def leaf(self, node: Expression) -> Array:
        if node.kind == "constant":
            return np.full(len(self.rows), node.low, narrowest(node))
        if node.kind == "card":
            (hand, order), table = node.data
            return np.asarray(
                np.array(table, narrowest(node))[_PLACES[self.hands[hand].cards[order, self.rows]]]
            )
        hand, fact = node.data
        if fact == "natural":
            return np.isin(self.hands[hand].initial[self.rows], self.naturals).view(np.int8)
        return np.asarray(getattr(self.hands[hand], fact)[self.rows], np.int8)


class Rules:
    """A tableau's decisions, to look up by arrays of two-card totals and third values."""

    def __init__(self, tableau: Tableau) -> None:
        openings = list(product(VALUES, VALUES))
        self.ends = np.reshape([tableau.ends_coup(*each) for each in openings], (10, 10))
        self.player = np.reshape([tableau.player_draws(*each) for each in openings], (10, 10))
        banker = [tableau.banker_draws(*each, t) for each in openings for t in (*VALUES, None)]
        self.banker = np.reshape(banker, (10, 10, STOOD + 1))
