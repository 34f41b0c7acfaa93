"""Checks what each bet was paid against its paytable."""

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from exact_odds.bets.bet import Bet, Multiple
from exact_odds.bets.settlement import ROUNDINGS, Terms
from exact_odds.game.game import OUTCOMES
from exact_odds.logs.balances import best_reading
from exact_odds.logs.cells import NO_AMOUNT, UNIT, tolerance
from exact_odds.logs.entries import FEWEST_TO_DOUBT
from exact_odds.logs.findings import Finding, in_chances
from exact_odds.logs.headings import AMOUNTS
from exact_odds.logs.wagers import BEYOND_ANY_LOG, Book, or_zero
from exact_odds.numeric import Array
from exact_odds.wording import Phrase, counted, listed

_JUMPS = (
    "the balance jumps between coups on {}, starting with line {}. That is taken as money moved"
    " outside the log. If none was, add {skip:{}} to count each jump as a fault."
)
_READ_AS_WINNINGS = Phrase(
    "the payouts are read as winnings. If they include the stake, wins are paid 'for 1': say so"
    " with {columns:returned=HEADING}."
)


def _scaled(amounts: Array, factor: Fraction, rounding: str = "nearest") -> Array:
    top, bottom = factor.as_integer_ratio()
    if (int(amounts.max(initial=0)) + 1) * abs(top) + bottom >= 2**61:
        amounts = amounts.astype(object)
    return np.asarray(ROUNDINGS[rounding](amounts * top, bottom))


def profits(bet: Bet, terms: Terms, stakes: Array, lines: Array, multiple: Multiple = 1) -> Array:
    """Return the right net win on each stake, given its paytable line, in UNITs before fees."""
    wins_due = -stakes
    in_proportion = terms._replace(chip=None, jackpot=None, seats=1, max_win=None)
    most = min(round((terms.max_win or 0) * UNIT) or BEYOND_ANY_LOG, BEYOND_ANY_LOG)
    for place, line in enumerate(bet.lines):
        staked, pays = stakes[lines == place], in_proportion.pays(line, multiple)
        amount = line.jackpot * (terms.jackpot or 0) + line.envy * (terms.seats - 1)
        if amount:
            staked = _scaled(staked, pays) + min(round(amount * UNIT), BEYOND_ANY_LOG)
            pays = Fraction(1)
        if terms.chip and pays > 0:
            chip = terms.chip * UNIT
            wins = _scaled(_scaled(staked, pays / chip, terms.rounding), chip)
        else:
            wins = _scaled(staked, pays)
        wins_due[lines == place] = wins.clip(max=most)
    return wins_due


def money(units: int) -> str:
    whole, part = divmod(abs(units), UNIT)
    return f"{'-' if units < 0 else ''}{whole}.{part:08}".rstrip("0").rstrip(".")


class Settlement:
    """Compares what a log says was paid with what the paytables say, and keeps the `findings`."""

    def __init__(self, book: Book) -> None:
        self.book, self.coups, self.fields = book, book.coups, book.fields
        self.wrong: dict[str, Array] = {}  # by the role of a column: the rows that it has wrong
        self.unexplained: dict[str, Array] = {}  # those of them that no known mistake explains
        self.findings = list(book.findings) if book.is_logged else []
        self.payout_is: str | None = None
        self.profit: Array = np.zeros(0, np.int64)  # as logged, after fees
        self.roles_checked: list[str] = []
        self.balance_is: str | None = None  # at what point in a coup the balance is logged
        self.balance_runs_backward = False
        self.won, self.lost = np.zeros((2, len(book.checked)), bool)  # rows with such a bet
        self.staked = self.summed([wagers.stakes for wagers in book.wagers])
        self.tolerance = tolerance(self.staked)
        if book.is_logged or (book.wagers and book.entries.shows_coups):
            self._check()

    @property
    def has_a_doubtful_balance(self) -> bool:
        """Whether the log has balances, and some of them do not follow from the bets."""
        if "balance" not in self.fields or not self.book.is_logged:
            return False
        return "balance" not in self.wrong or bool(self.wrong["balance"].any())

    def summed(self, amounts: list[Array]) -> Array:
        """Add up amounts by row. `amounts` has an array for each of the book's `wagers`."""
        total = np.zeros(len(self.book.checked), np.int64)
        for wagers, amount in zip(self.book.wagers, amounts, strict=True):
            total[wagers.rows] += amount
        return total

    def _profits(self, **changed_terms: Any) -> list[Array]:
        """Return the right wins for each of the book's `wagers`, with any terms changed."""
        terms = self.book.assumptions.terms._replace(**changed_terms)
        wins = []
        for key, rows, stakes, lines in self.book.wagers:
            bet = self.book.assumptions.bets[key]
            won = profits(bet, terms, stakes, lines)
            for multiple, multiplied in self.book.multiples.get(key, {}).items():
                places = np.searchsorted(rows, multiplied)
                won[places] = profits(bet, terms, stakes[places], lines[places], multiple)
            wins.append(won)
        return wins

    def _as_logged(self, role: str, wins: list[Array]) -> Array:
        """Return what a column of this role would show in each row for these net wins."""
        if role == "winnings":
            return self.summed([won.clip(min=0) for won in wins])
        shown = self.summed(wins)
        shown += self.staked if role == "returned" else -self.fees
        return shown

    def _as_profit(self, role: str, logged: Array, right: list[Array]) -> Array:
        if role == "winnings":  # they do not tell a loss from a push, so the paytable must
            return np.asarray(logged + self.summed([won.clip(max=0) for won in right]) - self.fees)
        return logged - self.staked - self.fees if role == "returned" else logged.copy()

    def _errors(self, logged: Array, due: Array, column: str) -> Array:
        """Return logged less due for each row, or 0 if that is within the tolerance.

        An amount that covers a list of bets has its error on the first of them.
        """
        if (starts := self.book.summed_from(column)) is None:
            errors, allowed = logged - due, self.tolerance
        else:
            errors, allowed = np.zeros_like(due), np.zeros_like(due)
            errors[starts] = logged[starts] - np.add.reduceat(due, starts)
            allowed[starts] = np.add.reduceat(self.tolerance, starts, dtype=np.int64)
        errors[(errors <= allowed) & (errors >= -allowed)] = 0
        return np.asarray(errors)

    def _check(self) -> None:
        rates = [self.book.assumptions.bets[wagers.key].fee for wagers in self.book.wagers]
        self.fees: Array | int = 0
        if any(rates):
            self.fees = self.summed(list(map(_scaled, (w.stakes for w in self.book.wagers), rates)))
        right = self._profits()
        for wagers, won in zip(self.book.wagers, right, strict=True):
            self.won[wagers.rows[won > 0]] = self.lost[wagers.rows[won < 0]] = True
        left = self.book.checked.copy()
        # A wrong winner is already reported; the bets on that row would only repeat the fault.
        winner_is_right = self.coups.logged_outcome == self.coups.outcome
        for column in self.book.amounts:
            left &= ~self._check_amounts(column, left, winner_is_right, right)
        if "commission" in self.fields:
            self._check_commission(left & winner_is_right, right)
        if "balance" in self.fields:
            self._check_balance(left & winner_is_right, right)

    def _check_amounts(
        self, column: str, left: Array, winner_is_right: Array, right: list[Array]
    ) -> Array:
        """Check a column of payouts on the rows that are `left`, and mark those that are wrong."""
        there = self.book.checked & (self.book.amounts[column] != NO_AMOUNT)
        if (starts := self.book.summed_from(column)) is not None:
            whole = np.logical_and.reduceat(there, starts)
            there = np.repeat(whole, np.diff(starts, append=len(there)))
        role, logged = self._best_reading(column, there, right)
        if not len(self.profit):
            self.profit = self._as_profit(role, logged, right)
            self.profit[~there] = NO_AMOUNT
        wrong = left & there & (logged != self._as_logged(role, right))
        self._diagnose(wrong & winner_is_right, column, role, logged, right)
        self.roles_checked.append(role)
        return np.asarray(wrong)

    def commission_due(self, **terms: Any) -> Array:
        untaxed = self.summed(self._profits(chip=None, commission=Fraction(0), **terms))
        return np.asarray(untaxed - self.summed(self._profits(chip=None, **terms)))

    def _check_commission(self, left: Array, right: list[Array]) -> None:
        """Check the commission column. It may count the rounding of a win to chips, or not."""
        logged, due = abs(or_zero(self.fields["commission"])), self.commission_due()
        unrounded = self.summed(self._profits(chip=None))
        wrong, rightful = left.copy(), [due, due + unrounded - self.summed(right)]
        if self.book.assumptions.terms.max_win:  # it may be taken before the cap
            rightful.append(self.commission_due(max_win=None))
        for allowed in rightful:
            wrong &= self._errors(logged, allowed, "commission") != 0

        def message(row: int) -> str:
            amounts = f"{money(int(due[row]))}, not {money(int(logged[row]))}"
            return f"For {self._bets_on(row)}, the commission should be {amounts}."

        self.wrong["commission"] = self.unexplained["commission"] = wrong
        self.findings.append(Finding("wrong-commission", np.flatnonzero(wrong), message))

    def _check_balance(self, left: Array, right: list[Array]) -> None:
        logged = self._as_logged("profit", right)
        paid = self.staked + self.fees if np.any(self.fees) else self.staked
        if not (reading := best_reading(self.book, paid, logged)):
            return
        balances, timing = reading
        self.balance_is, steps = timing, np.sign(np.diff(balances.first))
        self.balance_runs_backward = bool(steps.sum() <= -FEWEST_TO_DOUBT)
        self.roles_checked.append("balance")
        told, wrong = np.zeros((2, len(logged)), bool)
        strays = balances.strays(timing)
        for rows, errors, _, restarts in list(balances.changes(timing)):
            logged[rows] += errors
            told[rows], wrong[rows] = True, errors != 0
            for line in self.coups.lines[restarts].tolist():
                self.book.entries.origin.pass_over("balances that start again", line)
        if len(jumps := self.coups.lines[balances.jumps(wrong)]):
            heading = self.book.entries.columns["balance_before"]
            self.book.warn(Phrase(_JUMPS, counted(len(jumps), "line"), jumps.min(), heading))
        if not len(self.profit):
            self.profit = np.where(told, logged, NO_AMOUNT)
        # A balance may be logged now and then; but one that stops has broken, as by turning NaN.
        lacking = self.book.lacks_a_balance()[staked := np.flatnonzero(left & (self.staked > 0))]
        if not lacking[:FEWEST_TO_DOUBT].any():
            gone = Finding("wrong-balance", staked[lacking], lambda _: "The balance is missing.")
            self.findings.append(gone)
        # A balance that follows a fault already found, in any row of its coup, is no new one.
        first_row, reported = self.coups.first_row, np.zeros(len(logged), bool)
        reported[first_row[~left]] = True
        self._diagnose(wrong & ~reported[first_row], "balance", "balance", logged, right)
        reported[first_row[wrong]] = True
        strays = strays[~reported[first_row[strays]]]
        unlike = "The balance does not follow from the others of its coup."
        self.findings.append(Finding("wrong-balance", strays, lambda _: unlike))
        self.wrong["balance"][strays] = True

    def _best_reading(self, column: str, rows: Array, right: list[Array]) -> tuple[str, Array]:
        """Find the role that fits a column best, and its amounts, less commission if that fits."""
        amounts, is_a_payout = [self.book.amounts[column]], column.startswith("payout")
        if "commission" in self.fields:
            amounts.append(amounts[0] - abs(or_zero(self.fields["commission"])))
        readings = list(product(AMOUNTS[:3] if is_a_payout else [column], amounts))

        def misfits(reading: tuple[str, Array]) -> int:
            role, net = reading
            return int((self._errors(net, self._as_logged(role, right), column) != 0)[rows].sum())

        role, net = min(readings, key=misfits) if readings[1:] else readings[0]
        if is_a_payout:
            self.payout_is = role
            pairs = zip(self.book.wagers, right, strict=True)
            unsure = role == "winnings" and "balance" not in self.fields
            if unsure and all((won > w.stakes)[won > 0].all() for w, won in pairs):
                self.book.warn(_READ_AS_WINNINGS)
        due = self._as_logged(role, right)
        due += self._errors(net, due, column)  # as logged, but for what the tolerance allows
        return role, due

    def _bets_on(self, row: int) -> str:
        bets = []
        for wagers in self.book.wagers:
            at = int(np.searchsorted(wagers.rows, row))
            if row in wagers.rows[at : at + 1]:
                bets.append(f"{money(int(wagers.stakes[at]))} on {wagers.key}")
        return listed(bets) or "no bet"

    def _diagnose(
        self, wrong: Array, column: str, role: str, logged: Array, right: list[Array]
    ) -> None:
        self.wrong[column], self.unexplained[column] = wrong.copy(), wrong
        if not wrong.any():
            return
        due = self._as_logged(role, right)

        def message(row: int) -> str:
            what = "the change in the balance" if role == "balance" else role
            return (
                f"For {self._bets_on(row)}, {what} should be {money(int(due[row]))},"
                f" not {money(int(logged[row]))} ({self.coups.text(row)})."
            )

        def settle(kind: str, matches: Array, chances: Array) -> None:
            if (rows := wrong & matches & chances).any():
                how_often = in_chances(rows.sum(), (chances & self.book.checked).sum())
                details = [f"It happened {how_often}. The first: {message(int(rows.argmax()))}"]
                self.findings.append(Finding(kind, np.flatnonzero(rows), message, details))
                wrong[rows] = False

        tie = self.coups.outcome == OUTCOMES.index("tie")
        pairs = list(zip(self.book.wagers, right, strict=True))
        mistakes = {
            "lost-on-tie": [np.where((won == 0) & tie[w.rows], -w.stakes, won) for w, won in pairs],
            "paid-for-1": [np.where(won > w.stakes, won - w.stakes, won) for w, won in pairs],
        }
        for kind, wins in mistakes.items():
            shown = self._as_logged(role, wins)
            settle(kind, abs(logged - shown) <= self.tolerance, shown != due)
        untaxed = self._as_logged(role, self._profits(commission=Fraction(0)))
        taxed = self._as_logged(role, self._profits(chip=None))
        # Commission is rounded to whole units, unless the stakes themselves are finer.
        units = (10**power for power in range(8, 0, -1))
        unit = next((unit for unit in units if (self.staked % unit == 0).mean() > 0.5), 1)
        near = (abs(logged - untaxed) <= self.tolerance) | (abs(logged - due) < unit)
        settle("commission-rounded", near, untaxed != taxed)
        kind = "wrong-balance" if role == "balance" else "wrong-payout"
        rows = np.flatnonzero(wrong)
        details = self._one_cause(rows, logged[rows] - due[rows])
        details += [f"The first: {message(int(rows[0]))}"] if details else []
        self.findings.append(Finding(kind, rows, message, details))

    def _one_cause(self, rows: Array, errors: Array) -> list[str]:
        """Return a hint if many rows are all off by one share of the stake, as with other terms."""
        if len(rows) < FEWEST_TO_DOUBT or not (staked := self.staked[rows]).all():
            return []
        if np.ptp(shares := errors / staked) > 1e-9:
            return []
        return [
            f"Each is {'over' if shares[0] > 0 else 'short'} by {abs(shares[0]):g} times its stake."
            " If the game is meant to pay so, give its own Tie payout, commission or bet file."
        ]
