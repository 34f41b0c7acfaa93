"""What a balance column says that each coup netted."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.questions.audit.grouping import like_above
from exact_odds.questions.audit.logs.cells import FLOAT_NOISE, NO_AMOUNT
from exact_odds.questions.audit.logs.log import Log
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


def best_reading(
    book: Book, paid: Array, due: Array, insists: bool
) -> "tuple[Balances, str] | None":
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
    if insists and not best:
        return Balances(book, paid, due, _owners(book)[0], newest_first=False), _AFTER
    return best


def _owners(book: Book) -> list[list[Array]]:
    """What may tell one balance from another. A bettor may take one from table to table, or not."""
    fields = book.log.fields
    seats = [fields.get("seat", np.zeros(len(book.checked), np.int8))]
    return [seats, [*seats, fields["table"]]] if "table" in fields else [seats]


def _deposited(log: Log, newest_first: bool) -> Array | None:
    """By row: what its bettor paid in since the row before, or on the row itself."""
    if not log.deposits:
        return None
    lines, found = log.fields["line"], np.zeros(len(log.fields["line"]) + 1, np.int64)
    made_at, made_by, amounts = np.array(log.deposits).T
    for seat in np.unique(made_by):
        rows = np.flatnonzero(log.fields.get("seat", np.zeros_like(lines)) == seat)
        at = made_at[made_by == seat]
        places = (
            np.searchsorted(lines[rows], at, "right") - 1
            if newest_first
            else np.searchsorted(lines[rows], at)
        )
        np.add.at(found, np.append(rows, -1)[places], amounts[made_by == seat])
    return found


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
        self.deposited = _deposited(book.log, newest_first)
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

    def _starts_a_run(self, turns: Array, openers: Array) -> Array:
        """Whether the log says so, by another shoe or JSON list, or by counting coups afresh."""
        found = np.zeros(len(turns), bool)
        for role in self.fields.keys() & {"coup", "shoe", "list"}:
            now, before, at_start = (
                self.fields[role][self.first[at]] for at in (turns, turns - 1, openers)
            )
            found |= (now != before) & ((now == at_start) | (role != "coup"))
        return found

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
            if self.deposited is not None:
                errors -= np.where(told, self.deposited[self.first[later]], 0)
            errors[abs(errors) <= FLOAT_NOISE] = 0
            restarts = told & as_at_first & self._starts_a_run(later, opener) & (errors != 0)
            told &= ~restarts
            # A commission that is not taken is a fault of the game, not of the reading.
            fitting = int((told & (abs(errors) <= self.paid[rows] // 16)).sum())
            yield Changes(rows[told], errors[told], fitting, rows[restarts])
