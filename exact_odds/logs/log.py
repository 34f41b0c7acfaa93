"""A log once it is read: what a question may ask of it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from exact_odds.errors import InputError
from exact_odds.game.game import HANDS
from exact_odds.logs.account import SET_ASIDE, Unread
from exact_odds.logs.cells import BLANK, is_blank
from exact_odds.logs.columns import TOTALS
from exact_odds.logs.findings import Finding
from exact_odds.logs.layout import role_in
from exact_odds.logs.order import like_above
from exact_odds.logs.settlement import Settlement
from exact_odds.logs.table import Table
from exact_odds.numeric import Array
from exact_odds.wording import listed, quoted


@dataclass(frozen=True)
class Reading:
    """How the log was read."""

    header_line: int | None
    columns: Mapping[str, str]  # heading, by role
    unused_columns: tuple[str, ...]
    passed_over: Mapping[str, Sequence[int]]  # lines that are no coups, by what they are
    blank_cells: Mapping[str, int]  # totals and winners that were left empty, by role
    settlement_checked: bool
    format: str
    rows: int  # more than the coups, if each bet has its own
    no_card: str | None  # "x" or "0", if that stands for a card that was not drawn
    balance: str | None  # when it is logged


def reading_of(settlement: Settlement, table: Table, unused: Sequence[str]) -> Reading:
    entries, fields = settlement.book.entries, settlement.book.fields
    columns = {role: heading for role, heading in entries.columns.items() if role != "list"}
    if settlement.payout_is and settlement.payout_is not in columns:
        renamed = {"payout": settlement.payout_is}
        columns = {renamed.get(role, role): heading for role, heading in columns.items()}
    results = [role for role in (*TOTALS, "winner") if role in fields]
    blanks = {role: int((fields[role] == BLANK).sum()) for role in results}
    return Reading(
        header_line=table.header_line or None,
        columns={role_in(entries.layout.game, role): name for role, name in columns.items()},
        unused_columns=tuple(unused),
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
    """What every answer says of its log."""

    reading: Reading
    unread: Sequence[Unread]
    has_lines: bool  # or else its items or rows are counted as lines

    def data(self) -> dict[str, Any]:
        return {"unread": list(map(asdict, self.unread)), "reading": asdict(self.reading)}

    def set_aside(self) -> list[str]:
        return [each.what for each in self.unread if each.why == SET_ASIDE]

    def in_words(self) -> list[str]:
        return [f"This leaves out {listed(aside)}."] if (aside := self.set_aside()) else []


class Log:
    """Its rows are oldest first and table by table, with those of one coup together."""

    def __init__(
        self,
        settlement: Settlement,
        reading: Reading,
        unread: Sequence[Unread],
        findings: Sequence[Finding],
        unread_names: str | None,
    ) -> None:
        """`unread_names` heads a column that was not read, and could name several bettors."""
        origin = settlement.book.entries.origin
        self.settlement, self.how_read = settlement, HowRead(reading, unread, origin.has_lines)
        self.book, self._entries = settlement.book, settlement.book.entries
        self.coups, self.fields = self.book.coups, self.book.fields
        self.assumptions = self.book.assumptions  # with the catalog's bets that the log names
        self.shows_coups, self.unreadable = self._entries.shows_coups, self._entries.unreadable
        self.findings = [*settlement.findings, *findings]  # of its amounts, and of second columns
        for spent in (*HANDS, "stake", "listed", "coup"):  # a long log's arrays take much memory
            self.fields.pop(spent, None)
        self.order_doubt, self._unread_names = self._entries.order_doubt, unread_names

    def require_sound_rows(self) -> None:
        """For a question whose answer would be wrong if a row is lost, or says two things."""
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
        """By row: whether it is this bettor's. With none named, the log must have only one."""
        seats = [seat for seat in dict.fromkeys(self._entries.seats) if not is_blank(seat)]
        if (heading := self._unread_names) and not seats:
            raise InputError.phrased(
                "add {columns:seat={0}} or {skip:{0}}: that column may hold several bettors.",
                heading,
            )
        if bettor is None and len(seats) < 2:
            return np.ones(len(self.coups.lines), bool)
        if not seats:
            raise InputError.phrased(
                "{bettor} needs a column of bettors. Name it with {columns:seat=HEADING}."
            )
        choices, wanted = listed(map(quoted, seats[:12]), "or"), str(bettor).strip()
        if bettor is None:
            raise InputError.phrased(
                "choose one with {bettor}, such as {}: it has several bettors.", choices
            )
        chosen = [seat for seat in seats if seat.strip() == wanted]
        chosen = chosen or [seat for seat in seats if seat.strip().casefold() == wanted.casefold()]
        if not chosen:
            raise InputError.phrased(
                "{bettor}: there is no {}. Choose one such as {}.", quoted(bettor), choices
            )
        nobodys = self._rows_at([seat for seat in self._entries.seats if is_blank(seat)])
        if len(lines := self.coups.lines[nobodys & (self.settlement.staked > 0)]):
            raise InputError(f"fill in the bettor on line {lines.min()}: it names no bettor.")
        return self._rows_at(chosen)

    def _rows_at(self, seats: Sequence[str]) -> Array:
        ids = np.array(list(map(hash, seats)), np.int64).astype(np.int32)
        return np.isin(self.fields["seat"], ids)

    def lacks_coups_before(self, rows: Array) -> bool:
        """Whether coup numbers show that any of these rows lacks earlier coups of its shoe."""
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
