"""Holds a log that has been read, in the form that the questions use."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.game import HANDS
from exact_odds.logs.account import SET_ASIDE, Unread
from exact_odds.logs.cells import BLANK, is_blank
from exact_odds.logs.columns import TOTALS
from exact_odds.logs.headings import AMOUNTS
from exact_odds.logs.layout import role_in
from exact_odds.logs.order import like_above
from exact_odds.logs.table import Table
from exact_odds.logs.unread import UnreadColumns
from exact_odds.numeric import Array
from exact_odds.wording import listed, quoted


@dataclass(frozen=True)
class Reading:
    """A record of how a log was read: its format, its columns' roles and the lines passed over."""

    header_line: int | None
    columns: Mapping[str, str]  # heading, by role
    unused_columns: tuple[str, ...]
    passed_over: Mapping[str, Sequence[int]]  # lines that are no coups, by what they are
    blank_cells: Mapping[str, int]  # totals and winners that were left empty, by role
    settlement_checked: bool
    format: str
    rows: int  # more than the coups, if each bet has its own
    no_card: str | None  # "x" or "0", if that stands for a card that was not drawn
    balance: str | None  # at what point in a coup the balance is logged


def reading_of(unread: UnreadColumns, table: Table) -> Reading:
    settlement, entries, fields = unread.settlement, unread.entries, unread.fields
    columns = {role: heading for role, heading in entries.columns.items() if role != "list"}
    if settlement.payout_is and settlement.payout_is not in columns:
        renamed = {"payout": settlement.payout_is}
        columns = {renamed.get(role, role): heading for role, heading in columns.items()}
    results = [role for role in (*TOTALS, "winner") if role in fields]
    blanks = {role: int((fields[role] == BLANK).sum()) for role in results}
    return Reading(
        header_line=table.header_line or None,
        columns={role_in(entries.layout.game, role): name for role, name in columns.items()},
        unused_columns=tuple(name for name in unread.all_columns if name in table.header),
        passed_over={what: sorted(lines) for what, lines in entries.origin.passed_over.items()},
        blank_cells={role: count for role, count in blanks.items() if count},
        settlement_checked=bool(settlement.roles_checked),
        format=entries.origin.format,
        rows=len(fields["line"]),
        no_card=entries.no_card,
        balance=settlement.balance_is,
    )


@dataclass(frozen=True)
class HowRead:
    """The part of an answer that says how its log was read, and what was left unread."""

    reading: Reading
    unread: Sequence[Unread]
    has_lines: bool  # false if "line" means an item or a row, as in a database

    def data(self) -> dict[str, Any]:
        return {"unread": list(map(asdict, self.unread)), "reading": asdict(self.reading)}

    def set_aside(self) -> list[str]:
        return [part.what for part in self.unread if part.why == SET_ASIDE]

    def in_words(self) -> list[str]:
        return [f"This leaves out {listed(aside)}."] if (aside := self.set_aside()) else []


class Log:
    """A log that has been read. Its rows go table by table, oldest first, and coup by coup."""

    def __init__(self, unread: UnreadColumns, how_read: HowRead) -> None:
        self.settlement, self.how_read = unread.settlement, how_read
        self.book, self._entries = unread.book, unread.entries
        self.coups, self.fields = self.book.coups, self.book.fields
        self.assumptions = self.book.assumptions  # with the catalog's bets that the log names
        self.shows_coups, self.unreadable = self._entries.shows_coups, self._entries.unreadable
        self.findings = [*self.settlement.findings, *unread.findings]
        # A long log's arrays take much memory, and the settlement has the amounts that it checked.
        for spent in (*HANDS, "stake", "listed", "coup", *(AMOUNTS if self.book.is_logged else ())):
            self.fields.pop(spent, None)
            self.book.amounts.pop(spent, None)
        self.order_doubt = self._entries.order_doubt
        self._unread_names = unread.ids.might_name_bettors

    def require_sound_rows(self) -> None:
        """Refuse the log if a row is unreadable, or its winner contradicts its cards or totals."""
        if self.unreadable:
            line, reason = self.unreadable[0]
            raise InputError(f"mend line {line}, or take it out: {reason}")
        wrong = np.flatnonzero(self.coups.logged_outcome != self.coups.outcome)
        if self.shows_coups and len(wrong):
            raise InputError(
                f"check it with audit first: on line {self.coups.lines[wrong].min()} the winner is"
                " not the one that the cards or totals give."
            )

    def rows_of(self, bettor: object) -> Array:
        """Tell for each row whether it is this bettor's. With None, there must be one bettor."""
        seats = [seat for seat in dict.fromkeys(self._entries.seats) if not is_blank(seat)]
        if (heading := self._unread_names) and not seats:
            advice = (
                "add {columns:seat={0}}, {columns:table={0}} or {skip:{0}}: that column may hold"
                " several bettors or tables."
            )
            raise InputError.phrased(advice, heading)
        if bettor is None and len(seats) < 2:
            return np.ones(len(self.coups.lines), bool)
        if not seats:
            advice = "{bettor} needs a column of bettors. Name it with {columns:seat=HEADING}."
            raise InputError.phrased(advice)
        choices, wanted = listed(map(quoted, seats[:12]), "or"), str(bettor).strip()
        if bettor is None:
            advice = "choose one with {bettor}, such as {}: the log has several bettors."
            raise InputError.phrased(advice, choices)
        chosen = [seat for seat in seats if seat.strip() == wanted]
        chosen = chosen or [seat for seat in seats if seat.strip().casefold() == wanted.casefold()]
        if not chosen:
            advice = "{bettor}: there is no {}. Choose one such as {}."
            raise InputError.phrased(advice, quoted(bettor), choices)
        nobodys = self._rows_at([seat for seat in self._entries.seats if is_blank(seat)])
        if len(lines := self.coups.lines[nobodys & (self.settlement.staked > 0)]):
            raise InputError(f"fill in the bettor on line {lines.min()}: it names no bettor.")
        return self._rows_at(chosen)

    def _rows_at(self, seats: Sequence[str]) -> Array:
        ids = np.array(list(map(hash, seats)), np.int64).astype(np.int32)
        return np.isin(self.fields["seat"], ids)

    def lacks_coups_before(self, rows: Array) -> bool:
        """Tell whether coup numbers show a gap before any of these rows, within its shoe."""
        coups = np.flatnonzero(self.coups.is_new)
        if "coup number" not in self.fields or self.fields["coup number"].min() < 0:
            return False
        numbers = self.fields["coup number"][coups]
        shoes, follows = self.fields["shoe count"][coups], np.append(False, np.diff(numbers) == 1)
        opens_a_shoe = ~like_above(shoes)
        opens_a_table = ~like_above(self.fields.get("table", self.coups.lines * 0)[coups])
        # Numbers may run on from shoe to shoe. Then a table's first coup can have any number.
        is_large = numbers > sum(self.assumptions.shoe.counts) // 2
        runs_on = opens_a_table & (is_large | (follows & opens_a_shoe).any())
        # Or they may join the shoe's number to the coup's, so that 701 opens the seventh shoe.
        is_first = np.where(is_large, numbers % 100, numbers) <= 1
        gaps = np.cumsum(~(follows | (opens_a_shoe & (is_first | runs_on))))
        gaps -= np.append(0, gaps)[np.flatnonzero(opens_a_shoe)][shoes]  # count afresh in each shoe
        return bool(gaps[np.searchsorted(coups, rows, "right") - 1].any())
