"""Holds the faults found in a log, and groups them by cause."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from exact_odds.numeric import Array
from exact_odds.wording import counted

FIRST_LINES = 8
KINDS = {
    "draw-after-natural": "A card was drawn after a natural",
    "three-card-natural": "Player's three-card 8 or 9 was taken for a natural",
    "rule-from-player-total": "Banker's rule was read from Player's total, not the third card",
    "rule-from-own-card": "Banker's rule was read from one of Banker's own cards",
    "no-third-cards": "No third card is ever dealt, or none is logged",
    "ten-as-10": "Banker's rule went wrong on a ten-value card, as if it were worth 10",
    "banker-stood-on-6": "Banker did not draw on 6",
    "banker-stood-after-stand": "Banker did not draw when Player stood",
    "stale-third-card": "A third card was left over from an earlier row",
    "two-card-tie": "Equal two-card totals were played against the tableau",
    "player-draw": "Player drew or stood against the tableau",
    "banker-draw": "Banker drew or stood against the tableau",
    "wrong-printed-card": "Player's first card is not the one printed on the table",
    "total-not-reduced": "A total was not reduced modulo 10",
    "wrong-total": "A total does not match its cards",
    "wrong-winner": "The winner does not have the better hand",
    "paid-for-1": "A win was paid 'for 1', one stake short",
    "lost-on-tie": "A bet that pushes on a tie was lost",
    "commission-rounded": "The commission was rounded, or not taken",
    "wrong-payout": "A bet was not settled by its paytable",
    "wrong-commission": "The commission is not what the win owes",
    "wrong-result": "A bet is marked as won or lost, against its coup",
    "wrong-balance": "The balance did not move by what the bets won or lost",
    "unchecked-bet": "A bet could not be checked",
    "unreadable-row": "A row could not be read",
}


@dataclass(frozen=True)
class Fault:
    line: int
    kind: str
    message: str


@dataclass(frozen=True)
class Cause:
    """A summary of all the faults of one kind. `details` gives counts or the first examples."""

    kind: str
    description: str
    count: int
    first_lines: tuple[int, ...]
    details: tuple[str, ...]


class Finding(NamedTuple):
    """The rows that have one kind of fault. `message` words a row's fault only when it is asked."""

    kind: str
    rows: Array
    message: Callable[[int], str]
    details: Sequence[str] = ()

    def only(self, is_kept: Array) -> "Finding":
        return self._replace(rows=self.rows[is_kept[self.rows]])


def in_chances(wrong: int, chances: int) -> str:
    return f"in {wrong:,} of {counted(chances, 'chance')}"


class Faults(Sequence[Fault]):
    """A sequence of every fault in a log, in order of line.

    `lines` has each row's line. `unreadable` has the line and the reason for each row not read.
    """

    def __init__(
        self, findings: Sequence[Finding], lines: Array, unreadable: Sequence[tuple[int, str]]
    ) -> None:
        lost = Finding("unreadable-row", np.arange(len(unreadable)), lambda at: unreadable[at][1])
        self._findings = [*findings, lost]
        on_lines = [lines[finding.rows] for finding in findings]
        on_lines.append(np.array([line for line, _ in unreadable], int))
        rows = [finding.rows for finding in self._findings]
        which = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        # A column for each fault: its line, the index of its finding, and its row.
        table = np.array([np.concatenate(on_lines), which, np.concatenate(rows)], np.int64)
        self._table = table[:, np.argsort(table[0], kind="stable")]

    def __len__(self) -> int:
        return int(self._table.shape[1])

    @overload
    def __getitem__(self, index: int) -> Fault: ...

    @overload
    def __getitem__(self, index: slice) -> list[Fault]: ...

    def __getitem__(self, index: int | slice) -> Fault | list[Fault]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        line, which, row = self._table[:, index].tolist()
        return Fault(line, self._findings[which].kind, self._findings[which].message(row))

    def __iter__(self) -> Iterator[Fault]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<{len(self):,} faults>"

    def causes(self) -> tuple[Cause, ...]:
        """Group the faults by kind, with the most frequent kind first."""
        causes = []
        for kind, description in KINDS.items():
            of_kind = [at for at, finding in enumerate(self._findings) if finding.kind == kind]
            places = np.flatnonzero(np.isin(self._table[1], of_kind))
            if len(places):
                details = [detail for at in of_kind for detail in self._findings[at].details]
                first = [self[place] for place in places[:3]]
                details = details or [f"Line {fault.line}: {fault.message}" for fault in first]
                lines = np.unique(self._table[0, places[: 2 * FIRST_LINES]])[:FIRST_LINES].tolist()
                causes.append(Cause(kind, description, len(places), tuple(lines), tuple(details)))
        return tuple(sorted(causes, key=lambda cause: -cause.count))
