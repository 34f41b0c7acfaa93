"""Checks what each bet was paid against its paytable."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from exact_odds.analysis.audit.coups import Coups
from exact_odds.analysis.audit.findings import Finding, in_chances
from exact_odds.assumptions import Assumptions
from exact_odds.bets.bet import FIRST_LINE, NOT_OFFERED, Bet, detail_needed, selector
from exact_odds.bets.settlement import Terms
from exact_odds.catalog import bet_names, load_bet
from exact_odds.engine.grid import Array
from exact_odds.errors import listed, quoted, warn
from exact_odds.game.cards import BY_VALUE
from exact_odds.game.coup import OUTCOMES
from exact_odds.inputs.log_cells import BLANK, MAX_AMOUNT, NO_AMOUNT, UNIT, side_named
from exact_odds.inputs.log_columns import AMOUNTS, PAYOUT_ON, STAKE_ON, compact
from exact_odds.inputs.logs import Log

_BEYOND_ANY_LOG = 2 * MAX_AMOUNT * UNIT


class Wagers(NamedTuple):
    """The rows on which one bet was staked and can be checked, and the line that each matched."""

    key: str
    rows: Array
    stakes: Array
    lines: Array


def profits(bet: Bet, terms: Terms, stakes: Array, lines: Array) -> Array:
    """The right net win on each stake, in UNITs."""
    found = -stakes
    for place, line in enumerate(bet.lines):
        distinct, which = np.unique(stakes[lines == place], return_inverse=True)
        if terms.chip:
            wins = [
                round(s * terms._replace(stake=Fraction(s, UNIT)).net(line))
                for s in distinct.tolist()
            ]
        else:
            top, bottom = terms.net(line).as_integer_ratio()
            wins = [(2 * stake * top + bottom) // (2 * bottom) for stake in distinct.tolist()]
        found[lines == place] = np.array([min(win, _BEYOND_ANY_LOG) for win in wins], np.int64)[
            which
        ]
    return found


def money(units: int) -> str:
    whole, part = divmod(abs(units), UNIT)
    return f"{'-' * (units < 0)}{whole}.{part:08}".rstrip("0").rstrip(".")


def known_bets(assumptions: Assumptions) -> dict[str, str]:
    """Each bet's key, by the compact names that a log may call it."""
    own = assumptions.bets.items()
    names = [
        *((k, k) for k in bet_names()),
        *((b.name, k) for k, b in own),
        *((k, k) for k, _ in own),
    ]
    return {compact(name): key for name, key in names}


def _amounts_in(log: Log) -> dict[str, Array]:
    amounts = {role: log.fields[role] for role in AMOUNTS if role in log.fields}
    per_bet = [each for role, each in log.fields.items() if role.startswith(PAYOUT_ON)]
    if per_bet and not amounts:
        amounts["payout"] = np.sum([_or_zero(each) for each in per_bet], axis=0)
    return amounts


def _or_zero(amounts: Array) -> Array:
    return np.where(amounts == NO_AMOUNT, 0, amounts)


class Settlement:
    """`assumptions` comes back with the catalog bets that the log names added to it."""

    def __init__(self, log: Log, coups: Coups, assumptions: Assumptions, checked: Array) -> None:
        self.log, self.coups, self.assumptions = log, coups, assumptions
        self.findings: list[Finding] = []
        self.wagers: list[Wagers] = []
        self.payout_is: str | None = None
        self.profit = np.zeros(0, np.int64)  # as logged
        self.amounts = _amounts_in(log)
        self.checked = checked & (log.fields["spoilt"] == 0)
        self.is_logged = self._has_columns()
        if self.is_logged:
            self._gather()
            self._check()

    def _has_columns(self) -> bool:
        fields, flat = self.log.fields, self.assumptions.terms.stake
        by_column = any(role.startswith(STAKE_ON) for role in fields)
        parts = {
            "bet": "bet" in fields or by_column,
            "stake": "stake" in fields or by_column or bool(flat),
            "profit": bool(self.amounts),
        }
        if flat and ("stake" in fields or by_column):
            warn("--stake has no effect: the log has its own stakes.")
        if any(parts.values()) and (
            missing := [role for role, there in parts.items() if not there]
        ):
            warn(
                f"settlement is not checked: the log has no {listed(missing, 'or')} column."
                " Name one with --column ROLE=HEADING."
            )
        return all(parts.values())

    def _leave_out(self, rows: Array, reason: str) -> None:
        if (rows := rows & self.checked).any():
            self.findings.append(Finding("unchecked-bet", np.flatnonzero(rows), lambda _: reason))
            self.checked &= ~rows

    def _stakes_by_bet(self) -> dict[str, Array]:
        fields = self.log.fields
        if "bet" not in fields:
            return {r.removeprefix(STAKE_ON): fields[r] for r in fields if r.startswith(STAKE_ON)}
        flat = min(round((self.assumptions.terms.stake or 0) * UNIT), _BEYOND_ANY_LOG)
        stakes = fields.get("stake", np.where(fields["bet"] == BLANK, 0, flat))
        self._leave_out((fields["bet"] == BLANK) & (stakes > 0), "The row has a stake and no bet.")
        self._leave_out((fields["bet"] != BLANK) & (stakes == BLANK), "The bet has no stake.")
        numbers: dict[str | None, list[int]] = {}
        known = known_bets(self.assumptions)
        for number, name in enumerate(self.log.bet_names):
            key = known.get(compact(name)) or known.get(compact(name.rpartition(".")[2]))
            numbers.setdefault(key or side_named(name), []).append(number)
        if unknown := numbers.pop(None, []):
            rows = np.isin(fields["bet"], unknown) & self.checked
            self.findings.append(Finding("unchecked-bet", np.flatnonzero(rows), self._unknown_bet))
            self.checked &= ~rows
        return {
            str(k): np.where(np.isin(fields["bet"], each), stakes, 0) for k, each in numbers.items()
        }

    def _unknown_bet(self, row: int) -> str:
        name = quoted(self.log.bet_names[self.log.fields["bet"][row]])
        return f"There is no bet {name}. Give its paytable with --bet KEY=FILE."

    def _gather(self) -> None:
        for key, stakes in self._stakes_by_bet().items():
            bet, staked = self.assumptions.bets.get(key) or load_bet(key), stakes > 0
            self.assumptions = replace(self.assumptions, bets={**self.assumptions.bets, key: bet})
            needed = detail_needed(bet)
            reason = f"The {key} bet needs {BY_VALUE.lacks(needed)}, which these cards lack."
            self._leave_out(staked & ~self.coups.known_to(needed), reason)
            blank = np.all([amounts == NO_AMOUNT for amounts in self.amounts.values()], axis=0)
            self._leave_out(staked & blank, "The bet has no profit or amount returned.")
            rows = np.flatnonzero(staked & self.checked)
            lines = self.coups.values_of(selector(bet), rows, self.assumptions.tableau)
            withheld = np.zeros(len(staked), bool)
            withheld[rows[lines == NOT_OFFERED]] = True
            self._leave_out(withheld, f"The {key} bet is not offered on this coup.")
            kept = self.checked[rows]
            self.wagers.append(
                Wagers(key, rows[kept], stakes[rows[kept]], lines[kept] - FIRST_LINE)
            )

    def _summed(self, amounts: list[Array]) -> Array:
        """By row, the sum over its bets of an amount for each wager."""
        total = np.zeros(len(self.checked), np.int64)
        for wagers, each in zip(self.wagers, amounts, strict=True):
            total[wagers.rows] += each
        return total

    def _profits(self, terms: Terms) -> list[Array]:
        return [
            profits(self.assumptions.bets[w.key], terms, w.stakes, w.lines) for w in self.wagers
        ]

    def _as_logged(self, role: str, wins: list[Array]) -> Array:
        """What a column of this role would show for these net wins."""
        if role == "winnings":
            return self._summed([each.clip(min=0) for each in wins])
        return self._summed(wins) + (self.staked if role == "returned" else 0)

    def _check(self) -> None:
        self.staked = self._summed([wagers.stakes for wagers in self.wagers])
        right = self._profits(self.assumptions.terms)
        left = self.checked.copy()
        for column, logged in self.amounts.items():
            there = self.checked & (logged != NO_AMOUNT)
            role, logged = self._best_reading(column, logged, there, right)
            if not len(self.profit):
                # Winnings alone do not tell a loss from a push, so there the paytable must.
                losses = self._summed([each.clip(max=0) for each in right])
                shift = {"profit": 0, "returned": -self.staked, "winnings": losses}[role]
                self.profit = np.where(there, logged + shift, NO_AMOUNT)
            wrong = left & there & (logged != self._as_logged(role, right))
            self._diagnose(wrong & ~self._follows_the_wrong_winner(), role, logged, right)
            left &= ~wrong

    def _best_reading(
        self, column: str, logged: Array, rows: Array, right: list[Array]
    ) -> tuple[str, Array]:
        """A column's role, and its amounts net of any commission column, as fits most rows."""
        amounts = [logged]
        if "commission" in self.log.fields:
            amounts.append(logged - abs(_or_zero(self.log.fields["commission"])))
        readings = product(AMOUNTS[:3] if column == "payout" else [column], amounts)
        role, net = max(readings, key=lambda r: (self._as_logged(r[0], right) == r[1])[rows].sum())
        if column == "payout":
            self.payout_is = role
            pairs = zip(self.wagers, right, strict=True)
            if role == "winnings" and all((won > w.stakes)[won > 0].all() for w, won in pairs):
                warn(
                    "the payouts are read as winnings. If they include the stake, wins are paid"
                    " 'for 1': say so with --column returned=HEADING."
                )
        return role, net

    def _follows_the_wrong_winner(self) -> Array:
        """Rows whose winner is already reported; their bets would only repeat that fault."""
        winner = self.log.fields.get("winner", self.coups.outcome)
        return np.asarray((winner != BLANK) & (winner != self.coups.outcome))

    def _diagnose(self, wrong: Array, role: str, logged: Array, right: list[Array]) -> None:
        if not wrong.any():
            return
        due = self._as_logged(role, right)

        def message(row: int) -> str:
            places = ((w, int(np.searchsorted(w.rows, row))) for w in self.wagers)
            bets = [
                f"{money(int(w.stakes[at]))} on {w.key}"
                for w, at in places
                if row in w.rows[at : at + 1]
            ]
            return (
                f"For {listed(bets) or 'no bet'}, {role} should be {money(int(due[row]))},"
                f" not {money(int(logged[row]))} ({self.coups.text(row)})."
            )

        def settle(kind: str, matches: Array, chances: Array, hint: str = "") -> None:
            if (rows := wrong & matches & chances).any():
                how_often = in_chances(rows.sum(), (chances & self.checked).sum())
                details = [
                    f"It happened {how_often}. The first: {message(int(rows.argmax()))}{hint}"
                ]
                self.findings.append(Finding(kind, np.flatnonzero(rows), message, details))
                wrong[rows] = False

        tie = self.coups.outcome == OUTCOMES.index("tie")
        pairs = list(zip(self.wagers, right, strict=True))
        mistakes = {
            "lost-on-tie": [np.where((won == 0) & tie[w.rows], -w.stakes, won) for w, won in pairs],
            "paid-for-1": [np.where(won > w.stakes, won - w.stakes, won) for w, won in pairs],
        }
        for kind, wins in mistakes.items():
            shown = self._as_logged(role, wins)
            settle(kind, logged == shown, shown != due)
        untaxed = self._as_logged(
            role, self._profits(self.assumptions.terms._replace(commission=Fraction(0)))
        )
        near = (logged == untaxed) | (abs(logged - due) < UNIT)
        hint = " If the table rounds on purpose, give --chip and --rounding."
        taxed = self._as_logged(role, self._profits(self.assumptions.terms._replace(chip=None)))
        settle("commission-rounded", near, untaxed != taxed, hint)
        self.findings.append(Finding("wrong-payout", np.flatnonzero(wrong), message))
