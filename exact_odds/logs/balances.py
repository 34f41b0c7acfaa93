"""Works out from a column of balances what each bettor won or lost on each coup."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from exact_odds.logs.cells import NO_AMOUNT, tolerance
from exact_odds.logs.headings import BALANCES
from exact_odds.logs.order import like_above
from exact_odds.logs.wagers import Book
from exact_odds.numeric import Array

TIMINGS = _AFTER, _BEFORE, _STAKED = (
    "after the coup is paid",
    "before the stakes",
    "after the stakes, before they are paid",
)
_TURNS_AT_ONCE = 65_536
_MOST_BETS_A_TURN = 12
_CLEAR_FIT = 0.9  # with a fit this good, no other order of the rows is tried


class Changes(NamedTuple):
    rows: Array  # the first row of each turn for which the balance shows a net win
    errors: Array  # that net win, less the right one
    fitting: int  # how many of those turns are right, or nearly right
    restarts: Array  # rows at which the balance goes back to its opening amount


def best_reading(book: Book, paid: Array, due: Array) -> "tuple[Balances, str] | None":
    """Find the order of rows, and the one of TIMINGS, with which the balances best fit the bets.

    Returns None if even the best fits under half of them, unless the user named the column.
    """
    best, most = None, -1
    for order, owners in ways_to_follow(book.fields):
        balances = Balances(book, paid, due, order, owners)
        if not best and "balance" in book.layout.columns:  # then the user insists on it
            best = balances, _AFTER
        for timing in TIMINGS:
            counts = [(part.fitting, len(part.rows)) for part in balances.changes(timing)]
            fitting, told = np.sum(counts, axis=0)
            if fitting and (margin := 2 * fitting - told) > most:
                best, most = (balances, timing), margin
        if most >= _CLEAR_FIT * len(balances.first) and "table" not in book.fields:
            break
    return best


def ways_to_follow(fields: Mapping[str, Array]) -> Iterator[tuple[Array, list[Array]]]:
    """Yield each order in which to follow the balances, with the ids that say whose each is.

    A bettor may keep one balance from table to table, or have one at each. A log that does not show
    its order may run newest first.
    """
    seats = [fields.get("seat", np.zeros(len(fields["line"]), np.int8))]
    ways = [(fields["first"], seats)]
    if "table" in fields:
        ways = [(fields["moment"], seats), (fields["first"], [*seats, fields["table"]])]
    if (np.diff(fields["listed"]) < 0).any():
        ways += [(fields["listed"], owners) for _, owners in ways]
    for (key, owners), step in product(ways, (1, -1)):
        yield np.lexsort([key, *owners]).astype(np.int32)[::step], owners


class Balances:
    """Follows the balances in one order, turn by turn. A turn is one bettor's rows on one coup.

    `paid` is each row's stakes with their fees, and `due` is the net win that it should have.
    """

    def __init__(
        self, book: Book, paid: Array, due: Array, order: Array, owners: list[Array]
    ) -> None:
        self.fields, self.paid, self.due, self.known = book.fields, paid, due, book.checked
        new_owner = ~np.all([like_above(ids[order]) for ids in owners], axis=0)
        starts = new_owner | ~like_above(book.coups.first_row[order])
        self.opens = new_owner[starts]  # by turn: whether it is the bettor's first
        self.first, self.last = order[starts], order[np.roll(starts, -1)]
        steps = np.diff(self.fields["listed"][order])
        runs_upward = (steps < 0).sum() > len(steps) / 2
        self.deposited = self.fields.get("deposited below" if runs_upward else "deposited above")
        self.tolerance = tolerance(paid)
        self._by_row = order, starts, paid, due
        if starts.all():
            return
        self.paid, self.due, self.known = paid.copy(), due.copy(), self.known.copy()
        places = np.flatnonzero(starts)
        self.paid[self.first] = np.add.reduceat(paid[order], places)
        self.due[self.first] = np.add.reduceat(due[order], places)
        self.known[self.first] = np.logical_and.reduceat(self.known[order], places)
        self.tolerance = tolerance(self.paid) + np.int16(1)  # each bet's amount was rounded
        if (abs(steps) > _MOST_BETS_A_TURN)[~starts[1:]].mean() > 0.5:
            self.last = self._last_of_scattered(order, starts)

    def _last_of_scattered(self, order: Array, starts: Array) -> Array:
        """Find each turn's last row in a re-sorted log: its balance fits the running net win."""
        net_so_far = np.cumsum(self.due[self.first])[np.cumsum(starts) - 1]
        opening = self.fields["balance"][order] - net_so_far
        _, which, rows_alike = np.unique(opening, return_inverse=True, return_counts=True)
        merit = rows_alike[which] * len(order) + np.arange(len(order))
        return np.asarray(order[np.maximum.reduceat(merit, np.flatnonzero(starts)) % len(order)])

    def strays(self, timing: str) -> Array:
        """Find rows whose balance neither equals another in their turn nor is one bet from it.

        None are found in a column where most rows would be, since it then follows another rule.
        """
        order, starts, paid, due = self._by_row
        stray_rows = [np.zeros(0, np.int32)]
        for role in () if starts.all() else self.fields.keys() & BALANCES:
            is_shown = self.fields[role][order] != NO_AMOUNT
            rows, turns = order[is_shown], np.cumsum(starts)[is_shown]
            has_company, is_linked = np.zeros((2, len(rows)), bool)
            for apart in range(1, min(np.bincount(turns, minlength=1).max(), _MOST_BETS_A_TURN)):
                near = np.flatnonzero(turns[apart:] == turns[:-apart])
                for one, other in ((near, near + apart), (near + apart, near)):
                    before, after = rows[one], rows[other]
                    moves = {
                        _AFTER: [due[after]],
                        _BEFORE: [due[before], -paid[before]],
                        _STAKED: [-paid[after]],
                    }
                    change = self.fields[role][after] - self.fields[role][before]
                    fitting = [0, *moves[timing if role == "balance" else _BEFORE]]
                    allowed = self.tolerance[after]
                    fits = np.any([abs(change - move) <= allowed for move in fitting], axis=0)
                    has_company[one] = is_linked[one[fits]] = is_linked[other[fits]] = True
            if is_linked.sum() > has_company.sum() / 2:  # or the log has some other habit
                stray_rows.append(rows[has_company & ~is_linked])
        return np.unique(np.concatenate(stray_rows))

    def jumps(self, wrong: Array) -> Array:
        """Find the turns whose `balance_before` is not what the bettor's last turn left.

        A jump is expected with a deposit, and beside a row that is already `wrong`.
        """
        if "balance_before" not in self.fields:
            return np.zeros(0, int)
        before = self.fields["balance_before"][self.first]
        left = np.roll(self.fields["balance"][self.last], 1)
        told = ~self.opens & (before != NO_AMOUNT) & (left != NO_AMOUNT)
        told &= ~wrong[self.first] & ~np.roll(wrong[self.first], 1)
        if self.deposited is not None:
            told &= before - left != self.deposited[self.first]
        return np.asarray(self.first[told & (abs(before - left) > self.tolerance[self.first])])

    def _shown(self, turns: Array, timing: str) -> Array:
        """Return the balance with no stake down: after each turn, or else before, by `timing`."""
        shown = self.fields["balance"][(self.first if timing == _BEFORE else self.last)[turns]]
        if timing != _STAKED:
            return np.asarray(shown)
        rows = self.first[turns]
        return np.where(self.known[rows] & (shown != NO_AMOUNT), shown + self.paid[rows], NO_AMOUNT)

    def _starts_a_run(self, turns: Array, openers: Array) -> Array:
        """Tell whether each turn starts a new shoe, a new JSON list or a new count of coups."""
        starts = np.zeros(len(turns), bool)
        for role in self.fields.keys() & {"coup", "shoe", "list"}:
            ids = self.fields[role]
            now, before, at_start = (ids[self.first[at]] for at in (turns, turns - 1, openers))
            starts |= (now != before) & ((now == at_start) | (role != "coup"))
        return starts

    def changes(self, timing: str) -> Iterator[Changes]:
        size, openers = len(self.first), np.flatnonzero(self.opens)
        for start in range(0, size, _TURNS_AT_ONCE):
            turns = np.arange(start, min(start + _TURNS_AT_ONCE, size))
            rows, opener = self.first[turns], openers[np.searchsorted(openers, turns, "right") - 1]
            later = turns if timing == _AFTER else (turns + 1) % size
            opening, ending = self._shown(later - 1, timing), self._shown(later, timing)
            opening[self.opens[later]] = NO_AMOUNT
            deposit = 0 if self.deposited is None else self.deposited[self.first[later]]
            # Whether a turn, this or the next, opens with what the bettor's first did.
            as_at_first = ending == self._shown(opener, timing)
            if timing == _AFTER:
                at_first = self._shown(opener, timing) - self.due[self.first[opener]]
                as_at_first = abs(ending - self.due[rows] - at_first) <= self.tolerance[rows]
                if "balance_before" in self.fields:
                    left, opening = opening, self.fields["balance_before"][rows]
                    deposit = np.where(opening - left == deposit, 0, deposit)  # it came earlier
            told = self.known[rows] & (opening != NO_AMOUNT) & (ending != NO_AMOUNT)
            errors = ending - opening - self.due[rows] - deposit
            errors[abs(errors) <= self.tolerance[rows]] = 0
            restarts = told & as_at_first & self._starts_a_run(later, opener) & (errors != 0)
            if timing == _AFTER and "balance_before" in self.fields:
                restarts[:] = False  # a row that shows both balances must add up by itself
            told &= ~restarts
            # A commission that is not taken is a fault of the game, not of the reading.
            fitting = int((told & (abs(errors) <= self.paid[rows] // 16)).sum())
            yield Changes(rows[told], errors[told], fitting, rows[restarts])
