"""Checks what each bet was paid against its paytable."""

from fractions import Fraction
from itertools import product

import numpy as np

from exact_odds.analysis.audit.findings import Finding, in_chances
from exact_odds.analysis.audit.wagers import BEYOND_ANY_LOG, Book, or_zero
from exact_odds.bets.bet import Bet
from exact_odds.bets.settlement import ROUNDINGS, Terms
from exact_odds.engine.arrays import Array
from exact_odds.errors import listed, warn
from exact_odds.game.coup import OUTCOMES
from exact_odds.inputs.log_cells import NO_AMOUNT, UNIT
from exact_odds.inputs.log_columns import AMOUNTS


def _times(amounts: Array, factor: Fraction, rounding: str = "nearest") -> Array:
    top, bottom = factor.as_integer_ratio()
    if (int(amounts.max(initial=0)) + 1) * abs(top) + bottom >= 2**61:
        amounts = amounts.astype(object)
    return np.asarray(ROUNDINGS[rounding](amounts * top, bottom))


def profits(bet: Bet, terms: Terms, stakes: Array, lines: Array) -> Array:
    """The right net win on each stake, in UNITs."""
    found = -stakes
    for place, line in enumerate(bet.lines):
        staked, pays = stakes[lines == place], terms._replace(chip=None).pays(line)
        if terms.chip and pays > 0:
            chip = terms.chip * UNIT
            wins = _times(_times(staked, pays / chip, terms.rounding), chip)
        else:
            wins = _times(staked, pays)
        found[lines == place] = wins.clip(max=BEYOND_ANY_LOG)
    return found


def money(units: int) -> str:
    whole, part = divmod(abs(units), UNIT)
    return f"{'-' * (units < 0)}{whole}.{part:08}".rstrip("0").rstrip(".")


class Settlement:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.findings = list(book.findings)
        self.payout_is: str | None = None
        self.profit = np.zeros(0, np.int64)  # as logged
        if book.is_logged:
            self._check()

    def _summed(self, amounts: list[Array]) -> Array:
        """By row, the sum over its bets of an amount for each wager."""
        total = np.zeros(len(self.book.checked), np.int64)
        for wagers, each in zip(self.book.wagers, amounts, strict=True):
            total[wagers.rows] += each
        return total

    def _profits(self, terms: Terms) -> list[Array]:
        return [
            profits(self.book.assumptions.bets[w.key], terms, w.stakes, w.lines)
            for w in self.book.wagers
        ]

    def _as_logged(self, role: str, wins: list[Array]) -> Array:
        """What a column of this role would show for these net wins."""
        if role == "winnings":
            return self._summed([each.clip(min=0) for each in wins])
        return self._summed(wins) + (self.staked if role == "returned" else 0)

    def _check(self) -> None:
        self.staked = self._summed([wagers.stakes for wagers in self.book.wagers])
        right = self._profits(self.book.assumptions.terms)
        left = self.book.checked.copy()
        # A wrong winner is already reported; the bets on that row would only repeat the fault.
        winner_is_right = self.book.coups.logged_outcome == self.book.coups.outcome
        for column, logged in self.book.amounts.items():
            there = self.book.checked & (logged != NO_AMOUNT)
            role, logged = self._best_reading(column, logged, there, right)
            if not len(self.profit):
                # Winnings alone do not tell a loss from a push, so there the paytable must.
                losses = self._summed([each.clip(max=0) for each in right])
                shift = {"profit": 0, "returned": -self.staked, "winnings": losses}[role]
                self.profit = np.where(there, logged + shift, NO_AMOUNT)
            wrong = left & there & (logged != self._as_logged(role, right))
            self._diagnose(wrong & winner_is_right, role, logged, right)
            left &= ~wrong

    def _best_reading(
        self, column: str, logged: Array, rows: Array, right: list[Array]
    ) -> tuple[str, Array]:
        """A column's role, and its amounts net of any commission column, as fits most rows."""
        amounts = [logged]
        if "commission" in self.book.log.fields:
            amounts.append(logged - abs(or_zero(self.book.log.fields["commission"])))
        readings = product(AMOUNTS[:3] if column == "payout" else [column], amounts)
        role, net = max(readings, key=lambda r: (self._as_logged(r[0], right) == r[1])[rows].sum())
        if column == "payout":
            self.payout_is = role
            pairs = zip(self.book.wagers, right, strict=True)
            if role == "winnings" and all((won > w.stakes)[won > 0].all() for w, won in pairs):
                warn(
                    "the payouts are read as winnings. If they include the stake, wins are paid"
                    " 'for 1': say so with --column returned=HEADING."
                )
        return role, net

    def _diagnose(self, wrong: Array, role: str, logged: Array, right: list[Array]) -> None:
        if not wrong.any():
            return
        due = self._as_logged(role, right)

        def message(row: int) -> str:
            places = ((w, int(np.searchsorted(w.rows, row))) for w in self.book.wagers)
            bets = [
                f"{money(int(w.stakes[at]))} on {w.key}"
                for w, at in places
                if row in w.rows[at : at + 1]
            ]
            return (
                f"For {listed(bets) or 'no bet'}, {role} should be {money(int(due[row]))},"
                f" not {money(int(logged[row]))} ({self.book.coups.text(row)})."
            )

        def settle(kind: str, matches: Array, chances: Array, hint: str = "") -> None:
            if (rows := wrong & matches & chances).any():
                how_often = in_chances(rows.sum(), (chances & self.book.checked).sum())
                details = [
                    f"It happened {how_often}. The first: {message(int(rows.argmax()))}{hint}"
                ]
                self.findings.append(Finding(kind, np.flatnonzero(rows), message, details))
                wrong[rows] = False

        tie = self.book.coups.outcome == OUTCOMES.index("tie")
        pairs = list(zip(self.book.wagers, right, strict=True))
        mistakes = {
            "lost-on-tie": [np.where((won == 0) & tie[w.rows], -w.stakes, won) for w, won in pairs],
            "paid-for-1": [np.where(won > w.stakes, won - w.stakes, won) for w, won in pairs],
        }
        for kind, wins in mistakes.items():
            shown = self._as_logged(role, wins)
            settle(kind, logged == shown, shown != due)
        untaxed = self._as_logged(
            role, self._profits(self.book.assumptions.terms._replace(commission=Fraction(0)))
        )
        near = (logged == untaxed) | (abs(logged - due) < UNIT)
        hint = " If the table rounds on purpose, give --chip and --rounding."
        taxed = self._as_logged(
            role, self._profits(self.book.assumptions.terms._replace(chip=None))
        )
        settle("commission-rounded", near, untaxed != taxed, hint)
        self.findings.append(Finding("wrong-payout", np.flatnonzero(wrong), message))
