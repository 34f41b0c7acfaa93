"""What a balance column says that each coup netted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from exact_odds.auditing.reading.cells import NO_AMOUNT
from exact_odds.auditing.wagers import Book
from exact_odds.engine.arrays import Array

_FLOAT_NOISE = 1_000  # UNITs that a running sum of doubles may drift by


class Balances(NamedTuple):
    timing: str
    rows: Array  # the first of each bettor's rows on a coup, where the balance tells its net
    errors: Array  # that net, less the right one
    restarts: Array  # rows at which the balance goes back to its opening amount


def read_balances(book: Book, paid: Array, due: Array) -> Balances | None:
    """By the timing that fits most coups; None if even that fits under half.

    `paid` is each row's stakes with their fees, and `due` its right net.
    """
    fields = book.log.fields
    seats = fields.get("seat", np.zeros(len(due), np.int8))
    order = np.argsort(seats, kind="stable") if "seat" in fields else np.arange(len(due))
    seats, coups = seats[order], book.coups.first_row[order]
    # A turn is one bettor's rows on one coup.
    starts = np.flatnonzero(np.append(True, (seats[1:] != seats[:-1]) | (coups[1:] != coups[:-1])))
    first, last = order[starts], order[np.append(starts[1:], len(order)) - 1]
    paid, due = (np.add.reduceat(each[order], starts) for each in (paid, due))
    known = np.logical_and.reduceat(book.checked[order], starts)
    goes_on = np.append(seats[starts][1:] == seats[starts][:-1], False)
    opens = np.append(True, ~goes_on[:-1])
    at_first, at_last = fields["balance"][first], fields["balance"][last]
    logged = (at_first != NO_AMOUNT) & (at_last != NO_AMOUNT)
    first_turn = np.maximum.accumulate(np.arange(len(opens)) * opens)  # of the same bettor

    def timings() -> Iterator[tuple[str, Array, Array, Array, Array]]:
        """Each turn's opening and ending balance, whether both are known, and if it starts anew."""
        opening, usable = np.roll(at_last, 1), ~opens & np.roll(logged, 1)
        if "balance_before" in fields:
            opening = fields["balance_before"][first]
            usable = opening != NO_AMOUNT
        yield (
            "after the coup is paid",
            opening,
            at_last,
            usable,
            at_last - due == (at_last - due)[first_turn],
        )
        for timing, opening, sure in (
            ("before the stakes", at_first, logged),
            ("after the stakes, before they are paid", at_last + paid, logged & known),
        ):
            ending = np.roll(opening, -1)
            yield (
                timing,
                opening,
                ending,
                goes_on & np.roll(sure, -1),
                ending == opening[first_turn],
            )

    best, most = None, 0
    for timing, opening, ending, usable, as_at_first in timings():
        errors = ending - opening - due
        errors[abs(errors) <= _FLOAT_NOISE] = 0
        usable = usable & known & logged
        # An error of one stake may be a fault that only happens to restore the opening amount.
        restarted = usable & as_at_first & (abs(errors) > paid)
        usable &= ~restarted
        # A commission that is not taken is a fault of the game, not of the reading.
        fits = int((usable & (abs(errors) <= paid // 16)).sum())
        if fits > most and 2 * fits >= usable.sum():
            best, most = Balances(timing, first[usable], errors[usable], first[restarted]), fits
    return best
