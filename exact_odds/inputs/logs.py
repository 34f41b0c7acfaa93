"""Reads a hand log into arrays, with an entry for each row that can be read."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import eq
from typing import Any

import numpy as np

from exact_odds.engine.arrays import Array
from exact_odds.errors import InputError, OddsError, located, quoted
from exact_odds.game.coup import HANDS
from exact_odds.inputs.blocks import SAMPLE_ROWS, BrokenRow, Memo, Rows, check_computed
from exact_odds.inputs.files import Source, open_bytes, shown_name
from exact_odds.inputs.log_cells import (
    BLANK,
    NO_AMOUNT,
    decimal_mark,
    is_blank,
    read_hand,
    read_money,
    read_stake,
    read_total,
    read_winner,
)
from exact_odds.inputs.log_columns import compact, find_columns, header_score, is_money
from exact_odds.inputs.records import rows_of_records
from exact_odds.inputs.tables import Asides, filled_cells, headed_blocks, is_total

LogSource = Source | Iterable[Mapping[str, Any]]

_UNREADABLE = NO_AMOUNT - 1
_MOST_CELLS = 20_000
_MOST_HANDS = 300_000  # a little over every hand of three suited cards, in two spellings


@dataclass
class Log:
    """`fields` holds "line", each hand, and the other roles that the log has; see `log_cells`."""

    fields: dict[str, Array] = field(default_factory=dict)
    bet_names: list[str] = field(default_factory=list)  # what the "bet" field numbers
    columns: dict[str, str] = field(default_factory=dict)  # heading, by role
    unused: list[str] = field(default_factory=list)
    header_line: int = 0
    unreadable: list[tuple[int, str]] = field(default_factory=list)
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are


def log_name(source: LogSource) -> str:
    return shown_name(source) if isinstance(source, str | os.PathLike) else "the log"


def read_log(source: LogSource, choices: dict[str, str], bets: Mapping[str, str]) -> Log:
    if isinstance(source, str | os.PathLike):
        with open_bytes(source) as stream, located(log_name(source)):
            return _read(headed_blocks(stream, header_score(choices)), choices, bets)
    with located(log_name(source)):
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise InputError("it is neither a path nor rows. Give a list with a mapping per coup.")
        return _read(rows_of_records(enumerate(source, 1)), choices, bets)


def _read(blocks: Iterable[Rows], choices: dict[str, str], bets: Mapping[str, str]) -> Log:
    log, reader = Log(), None
    stored: dict[str, bytearray] = {}  # these grow in place, where a list of arrays would be copied
    rows = 0
    for block in blocks:
        if reader is None or block.header != reader.header:
            reader = _Reader(log, block, choices, bets)
        fields = reader.fields_of(block)
        size = len(fields["line"])
        for role in dict.fromkeys([*fields, *stored]):
            blank = np.array(_blank_for(role), _type_of(role)).tobytes()
            if role not in stored:  # a JSON key may first appear late in the file
                stored[role] = bytearray(blank * rows)
            stored[role] += (
                fields[role].astype(_type_of(role)).data if role in fields else blank * size
            )
        rows += size
        if not rows and len(log.unreadable) > SAMPLE_ROWS:
            break
    if not rows:
        first = "line {}: {}".format(*log.unreadable[0]) if log.unreadable else "it has no rows."
        raise InputError(f"it holds no coup that can be replayed; {first}")
    log.fields = {role: np.frombuffer(each, _type_of(role)) for role, each in stored.items()}
    return log


def _blank_for(role: str) -> int:
    return NO_AMOUNT if is_money(role) and not role.startswith("stake") else BLANK


def _type_of(role: str) -> type:
    if is_money(role):
        return np.int64
    return np.int32 if role in ("line", "bet", *HANDS) else np.int8


class _Reader:
    def __init__(
        self, log: Log, block: Rows, choices: dict[str, str], bets: Mapping[str, str]
    ) -> None:
        self.log, self.header = log, block.header
        sample = [row for row in block.rows if "".join(row).strip()]
        places = find_columns(self.header, sample[:SAMPLE_ROWS], choices, bets)
        log.columns = {role: self.header[place] for role, place in places.items()}
        log.unused = [
            name for at, name in enumerate(self.header) if name and at not in places.values()
        ]
        log.header_line = block.header_line
        self.used_columns = set(places.values())
        self.asides = Asides(block, log.passed_over)
        self.coup_column = places.pop("coup", None)
        if "bet" not in places:  # a coup's number only serves to join the rows of its bets
            self.used_columns -= {self.coup_column}
        self.last_coup = ""
        self.sources: dict[str, list[int]] = {}
        self.readers: dict[str, Callable[[Any], int]] = {}
        for hand in HANDS:
            roles = (hand, f"{hand}_1", f"{hand}_2", f"{hand}_3")
            self.sources[hand] = [places.pop(role) for role in roles if role in places]
            if f"{hand}_1" in log.columns and f"{hand}_3" not in log.columns:
                self.sources[hand].append(len(self.header))  # JSON may have no third card yet
            self.readers[hand] = read_hand
        sums = [at for role, at in places.items() if is_money(role)]
        mark = decimal_mark([row[at] for row in sample for at in sums if at < len(row)])
        mark = mark or (None if block.header_line else ".")
        for role, place in places.items():
            self.sources[role] = [place]
            self.readers[role] = self._reader_for(role, mark)
        memos = {
            read: Memo(
                partial(_or_unreadable, read), _MOST_HANDS if read is read_hand else _MOST_CELLS
            )
            for read in self.readers.values()
        }
        self.memos = {role: memos[read] for role, read in self.readers.items()}
        # A row may stop short of these: programs leave trailing empty cells out.
        required = [
            at for role, at in places.items() if role == "winner" or role.endswith("_total")
        ]
        self.least_cells = 1 + max(required, default=0)

    def _reader_for(self, role: str, mark: str | None) -> Callable[[str], int]:
        if is_money(role):
            return partial(read_stake if role.startswith("stake") else read_money, mark=mark)
        return {"winner": read_winner, "bet": self._read_bet}.get(role, read_total)

    def _read_bet(self, cell: str) -> int:
        if is_blank(cell) or compact(cell) == "nobet":
            return BLANK
        self.log.bet_names.append(cell.strip())
        return len(self.log.bet_names) - 1

    def fields_of(self, block: Rows) -> dict[str, Array]:
        check_computed(block.uncomputed, self.used_columns)
        width, rows = len(self.header), block.rows
        bad, spoilt = np.zeros((2, len(rows)), bool)
        if set(map(len, rows)) - {width}:
            bad = np.array([self._misshapen(row) is not None for row in rows])
            rows = [row if len(row) == width else [*row, *[""] * width][:width] for row in rows]
        columns: list[Sequence[str]] = [*zip(*rows, strict=True)] or [()] * width
        columns.append([""] * len(rows))
        fields = {"line": np.array(block.lines, np.int64)}
        for role, places in self.sources.items():
            cells = (
                zip(*(columns[at] for at in places), strict=True)
                if places[1:]
                else columns[places[0]]
            )
            fields[role] = np.fromiter(
                map(self.memos[role].__getitem__, cells), np.int64, len(rows)
            )
            unread = fields[role] == _UNREADABLE
            fields[role][unread] = _blank_for(role)
            spoilt |= unread
            bad |= unread & (role in HANDS)
        fields["spoilt"] = spoilt  # the cards of such a row can still be replayed
        if self.coup_column is not None and "bet" in fields and rows:
            coups = columns[self.coup_column]
            fields["same_coup"] = np.fromiter(map(eq, coups, [self.last_coup, *coups]), np.int64)
            self.last_coup = coups[-1]
        for place in np.flatnonzero(bad | spoilt).tolist():
            line, cells = block.lines[place], [*rows[place], ""]
            if bad[place]:
                self._set_aside(line, block.rows[place], cells)
            else:
                self.log.unreadable.append((line, self._bad_cell(cells)))
        return {role: values[~bad] for role, values in fields.items()} if bad.any() else fields

    def _misshapen(self, row: list[str]) -> str | None:
        if isinstance(row, BrokenRow):
            return row.reason
        if len(row) < self.least_cells or "".join(row[len(self.header) :]).strip():
            return f"the header has {len(self.header)} cells, and this row has {len(row)}."
        return None

    def _set_aside(self, line: int, row: list[str], cells: list[str]) -> None:
        """Record why a row is no coup."""
        if not isinstance(row, BrokenRow) and self.asides.take(line, row):
            return
        if any(map(is_total, filled_cells(row)[:1])):
            self.log.passed_over.setdefault("total rows", []).append(line)
        else:
            self.log.unreadable.append((line, self._misshapen(row) or self._bad_cell(cells)))

    def _bad_cell(self, cells: list[str]) -> str:
        for role, places in self.sources.items():
            own = tuple(cells[place] for place in places)
            try:
                self.readers[role](own if own[1:] else own[0])
            except OddsError as error:
                place = (
                    f"{role.title()}'s cards"
                    if places[1:]
                    else f"column {quoted(self.header[places[0]])}"
                )
                return f"{place}: {error}"
        raise AssertionError("every cell of an unreadable row can be read")


def _or_unreadable(read: Callable[[Any], int], cell: object) -> int:
    try:
        return read(cell)
    except OddsError:
        return _UNREADABLE
