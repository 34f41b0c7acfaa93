"""What a balance column says that each coup netted."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.questions.audit.grouping import like_above
from exact_odds.questions.audit.logs.cells import FLOAT_NOISE, NO_AMOUNT
from exact_odds.questions.audit.wagers import Book

TIMINGS = _AFTER, _BEFORE, _STAKED = (
    "after the coup is paid",
    "before the stakes",
    "after the stakes, before they are paid",
)
_TURNS_AT_ONCE = 65_536
_CLEAR_FIT = 0.9  # then no other order is worth the time


class Changes(NamedTuple):
    rows: Array  # the first of each turn whose net the balance tells
    errors: Array  # that net, less the right one
    fitting: int  # how many are right, or nearly
    restarts: Array  # rows at which the balance goes back to its opening amount


def best_reading(book: Book, paid: Array, due: Array) -> "tuple[Balances, str] | None":
    """The order and the timing that fit most turns; None if even those fit under half."""
    best, most = None, -1
    for owners, newest_first in product(_owners(book), (False, True)):
        balances = Balances(book, paid, due, owners, newest_first)
        for timing in TIMINGS:
            counts = [(each.fitting, len(each.rows)) for each in balances.changes(timing)]
            fitting, told = np.sum(counts, axis=0)
            if fitting and (margin := 2 * fitting - told) > most:
                best, most = (balances, timing), margin
        if most >= _CLEAR_FIT * len(balances.first) and "table" not in book.log.fields:
            break
    return best


def _owners(book: Book) -> list[list[Array]]:
    """What may tell one balance from another. A bettor may take one from table to table, or not."""
    fields = book.log.fields
    seats = [fields.get("seat", np.zeros(len(book.checked), np.int8))]
    return [seats, [*seats, fields["table"]]] if "table" in fields else [seats]


class Balances:
    """A turn is one bettor's rows on one coup.

    `paid` is each row's stakes with their fees, and `due` its right net.
    """

    def __init__(
        self, book: Book, paid: Array, due: Array, owners: list[Array], newest_first: bool
    ) -> None:
        self.fields, self.paid, self.due, self.known = book.log.fields, paid, due, book.checked
        order = np.lexsort(owners).astype(np.int32)[:: -1 if newest_first else 1]
        new_owner = ~np.all([like_above(each[order]) for each in owners], axis=0)
        starts = new_owner | ~like_above(book.coups.first_row[order])
        self.opens = new_owner[starts]  # by turn: whether it is the bettor's first
        self.first, self.last = order[starts], order[np.roll(starts, -1)]
        if not starts.all():
            self.paid, self.due, self.known = paid.copy(), due.copy(), self.known.copy()
            places = np.flatnonzero(starts)
            self.paid[self.first] = np.add.reduceat(paid[order], places)
            self.due[self.first] = np.add.reduceat(due[order], places)
            self.known[self.first] = np.logical_and.reduceat(self.known[order], places)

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
            errors[abs(errors) <= FLOAT_NOISE] = 0
            # An error of one stake may be a fault that only happens to restore that amount.
            no_slip = abs(errors) != self.paid[rows]
            if (ids := self.fields.get("coup")) is not None:  # unless the coups count afresh too
                now, before, at_start = (ids[self.first[at]] for at in (later, later - 1, opener))
                no_slip |= (now == at_start) & (now != before)
            restarts = told & as_at_first & no_slip & (errors != 0)
            told &= ~restarts
            # A commission that is not taken is a fault of the game, not of the reading.
            fitting = int((told & (abs(errors) <= self.paid[rows] // 16)).sum())
            yield Changes(rows[told], errors[told], fitting, rows[restarts])
