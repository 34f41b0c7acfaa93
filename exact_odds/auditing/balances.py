"""What a balance column says that each coup netted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact_odds.auditing.reading.cells import NO_AMOUNT
from exact_odds.auditing.wagers import Book
from exact_odds.engine.arrays import Array

TIMINGS = _AFTER, _BEFORE, _STAKED = (
    "after the coup is paid",
    "before the stakes",
    "after the stakes, before they are paid",
)
_FLOAT_NOISE = 1_000  # UNITs that a running sum of doubles may drift by
_TURNS_AT_ONCE = 65_536


class Changes(NamedTuple):
    rows: Array  # the first of each turn whose net the balance tells
    errors: Array  # that net, less the right one
    fitting: int  # how many are right, or nearly
    restarts: Array  # rows at which the balance goes back to its opening amount


class Balances:
    """A turn is one bettor's rows on one coup.

    `paid` is each row's stakes with their fees, and `due` its right net.
    """

    def __init__(self, book: Book, paid: Array, due: Array) -> None:
        self.fields, self.paid, self.due, self.known = book.log.fields, paid, due, book.checked
        seats = self.fields.get("seat", np.zeros(len(due), np.int8))
        order = np.argsort(seats, kind="stable").astype(np.int32)
        new_seat = np.append(True, np.diff(seats[order]) != 0)
        starts = new_seat | np.append(True, np.diff(book.coups.first_row[order]) != 0)
        self.opens = new_seat[starts]  # by turn: whether it is the bettor's first
        self.first, self.last = order[starts], order[np.roll(starts, -1)]
        if not starts.all():
            self.paid, self.due, self.known = paid.copy(), due.copy(), self.known.copy()
            places = np.flatnonzero(starts)
            self.paid[self.first] = np.add.reduceat(paid[order], places)
            self.due[self.first] = np.add.reduceat(due[order], places)
            self.known[self.first] = np.logical_and.reduceat(self.known[order], places)

    def timing(self) -> str | None:
        """The one that fits most turns; None if even that fits under half."""
        best, most = None, 0
        for timing in TIMINGS:
            fitting, told = np.sum([(c.fitting, len(c.rows)) for c in self.changes(timing)], axis=0)
            if fitting > most and 2 * fitting >= told:
                best, most = timing, fitting
        return best

    def _shown(self, turns: Array, timing: str) -> Array:
        """The balance with no stake down: at the end of each turn, or else at its start."""
        shown = self.fields["balance"][(self.first if timing == _BEFORE else self.last)[turns]]
        if timing != _STAKED:
            return np.asarray(shown)
        rows = self.first[turns]
        return np.where(self.known[rows] & (shown != NO_AMOUNT), shown + self.paid[rows], NO_AMOUNT)

    def changes(self, timing: str) -> Iterator[Changes]:
        size, openers = len(self.first), np.flatnonzero(self.opens)
        for start in range(0, size, _TURNS_AT_ONCE):
            turns = np.arange(start, min(start + _TURNS_AT_ONCE, size))
            rows, opener = self.first[turns], openers[np.searchsorted(openers, turns, "right") - 1]
            later = turns if timing == _AFTER else (turns + 1) % size
            opening, ending = self._shown(later - 1, timing), self._shown(later, timing)
            opening[self.opens[later]] = NO_AMOUNT
            # Whether a turn, this or the next, opens with what the bettor's first did.
            as_at_first = ending == self._shown(opener, timing)
            if timing == _AFTER:
                at_first = self._shown(opener, timing) - self.due[self.first[opener]]
                as_at_first = ending - self.due[rows] == at_first
                if "balance_before" in self.fields:
                    opening = self.fields["balance_before"][rows]
            told = self.known[rows] & (opening != NO_AMOUNT) & (ending != NO_AMOUNT)
            errors = ending - opening - self.due[rows]
            errors[abs(errors) <= _FLOAT_NOISE] = 0
            # An error of one stake may be a fault that only happens to restore that amount.
            restarts = told & as_at_first & (abs(errors) > self.paid[rows])
            told &= ~restarts
            # A commission that is not taken is a fault of the game, not of the reading.
            fitting = int((told & (abs(errors) <= self.paid[rows] // 16)).sum())
            yield Changes(rows[told], errors[told], fitting, rows[restarts])
