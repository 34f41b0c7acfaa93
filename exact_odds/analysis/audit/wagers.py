"""Finds the bets in a log, and the line of its paytable that each one matched."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exact_odds.analysis.audit.coups import Coups
from exact_odds.analysis.audit.findings import Finding
from exact_odds.assumptions import Assumptions
from exact_odds.bets.bet import NOT_OFFERED, detail_needed
from exact_odds.catalog import bet_names, load_bet
from exact_odds.engine.arrays import Array
from exact_odds.errors import listed, quoted, warn
from exact_odds.game.cards import BY_VALUE
from exact_odds.inputs.log_cells import BLANK, MAX_AMOUNT, NO_AMOUNT, UNIT, side_named
from exact_odds.inputs.log_columns import AMOUNTS, PAYOUT_ON, STAKE_ON, compact
from exact_odds.inputs.logs import Log

BEYOND_ANY_LOG = 2 * MAX_AMOUNT * UNIT


class Wagers(NamedTuple):
    """The rows on which one bet was staked and can be checked, and the line that each matched."""

    key: str
    rows: Array
    stakes: Array
    lines: Array


def known_bets(assumptions: Assumptions) -> dict[str, str]:
    """Each bet's key, by the compact names that a log may call it."""
    own = assumptions.bets.items()
    names = [
        *((k, k) for k in bet_names(all=True)),
        *((b.name, k) for k, b in own),
        *((k, k) for k, _ in own),
    ]
    return {compact(name): key for name, key in names}


def _amounts_in(log: Log) -> dict[str, Array]:
    amounts = {role: log.fields[role] for role in AMOUNTS if role in log.fields}
    per_bet = [each for role, each in log.fields.items() if role.startswith(PAYOUT_ON)]
    if per_bet and not amounts:
        amounts["payout"] = np.sum([or_zero(each) for each in per_bet], axis=0)
    return amounts


def or_zero(amounts: Array) -> Array:
    return np.where(amounts == NO_AMOUNT, 0, amounts)


class Book:
    """The bets in a log. Its `assumptions` gain the catalog bets that the log names."""

    def __init__(self, log: Log, coups: Coups, assumptions: Assumptions, checked: Array) -> None:
        self.log, self.coups, self.assumptions = log, coups, assumptions
        self.findings: list[Finding] = []
        self.wagers: list[Wagers] = []
        self.amounts = _amounts_in(log)
        self.checked = checked & (log.fields["spoilt"] == 0)
        self.is_logged = self._has_columns()
        if self.is_logged:
            self._gather()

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

    def _leave_out(self, rows: Array, reason: str | Callable[[int], str]) -> None:
        if (rows := rows & self.checked).any():
            message = (lambda _: reason) if isinstance(reason, str) else reason
            self.findings.append(Finding("unchecked-bet", np.flatnonzero(rows), message))
            self.checked &= ~rows

    def _stakes_by_bet(self) -> dict[str, Array]:
        fields = self.log.fields
        if "bet" not in fields:
            return {r.removeprefix(STAKE_ON): fields[r] for r in fields if r.startswith(STAKE_ON)}
        flat = min(round((self.assumptions.terms.stake or 0) * UNIT), BEYOND_ANY_LOG)
        stakes = fields.get("stake", np.where(fields["bet"] == BLANK, 0, flat))
        self._leave_out((fields["bet"] == BLANK) & (stakes > 0), "The row has a stake and no bet.")
        self._leave_out((fields["bet"] != BLANK) & (stakes == BLANK), "The bet has no stake.")
        numbers: dict[str | None, list[int]] = {}
        known = known_bets(self.assumptions)
        for number, name in enumerate(self.log.bet_names):
            key = known.get(compact(name)) or known.get(compact(name.rpartition(".")[2]))
            numbers.setdefault(key or side_named(name), []).append(number)
        self._leave_out(np.isin(fields["bet"], numbers.pop(None, [])), self._unknown_bet)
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
            needed = BY_VALUE.lacks(detail_needed(bet)) or "unused cards"
            reason = f"The {key} bet needs {needed}, which these cards lack."
            self._leave_out(staked & ~self.coups.can_settle(bet), reason)
            blank = np.all([amounts == NO_AMOUNT for amounts in self.amounts.values()], axis=0)
            self._leave_out(staked & blank, "The bet has no profit or amount returned.")
            rows = np.flatnonzero(staked & self.checked)
            lines = self.coups.values_of(bet.selector, rows, self.assumptions.tableau)
            withheld = np.zeros(len(staked), bool)
            withheld[rows[lines == NOT_OFFERED]] = True
            self._leave_out(withheld, f"The {key} bet is not offered on this coup.")
            kept = self.checked[rows]
            self.wagers.append(Wagers(key, rows[kept], stakes[rows[kept]], lines[kept]))
