"""Holds a log's file as columns of text, with a note of whatever else the file contains."""

import marshal
import struct
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from exact_odds.errors import OddsError
from exact_odds.logs.cells import UNREADABLE, is_blank
from exact_odds.numeric import Array
from exact_odds.reading.blocks import BrokenRow, Rows, Uncomputed

SHOE_TO_A_LINE = "a shoe to a line"
_MOST_TALLIED = 2_000  # different texts
_MOST_REMEMBERED = 150_000  # a little over every hand of three suited cards
_FULL_WIDTH = np.iinfo(np.int16).max  # stands for the width of a row that has all its cells


class Leftover(NamedTuple):
    """A part of the file that was not read: some rows, or a sheet, a table or a JSON path."""

    kind: str
    name: str
    is_game_data: bool


@dataclass
class Origin:
    """The kind of file that a log came in, and the parts of it that are not rows of the log."""

    format: str = "rows"
    has_lines: bool = True
    part: str | None = None  # the sheet, table or JSON path
    leftovers: dict[Leftover, int] = field(default_factory=dict)  # with the first line, if any
    passed_over: dict[str, list[int]] = field(default_factory=dict)  # lines, by what they are

    def pass_over(self, what: str, line: int, is_game_data: bool = False) -> None:
        self.passed_over.setdefault(what, []).append(line)
        if is_game_data:
            self.leftovers.setdefault(Leftover("rows", what, True), line)


def spread(size: int, most: int) -> Array:
    """Return the indexes of at most `most` rows, evenly spaced among `size` rows."""
    return np.arange(0, size, size // most + 1)


class Column:
    """A column of text. Each row holds a code for its text, so a repeated text is read once."""

    def __init__(self, packs: dict[range, bytes], codes: Array) -> None:
        self._packs, self._codes = packs, codes  # a pack holds the texts of a range of codes

    @classmethod
    def of(cls, cells: Sequence[Any]) -> "Column":
        return cls({range(len(cells)): marshal.dumps(list(cells))}, np.arange(len(cells)))

    def texts(self) -> Iterator[Any]:
        return chain.from_iterable(map(marshal.loads, self._packs.values()))

    def only(self, rows: Array | slice) -> "Column":
        return Column(self._packs, self._codes[rows])

    def _texts_of(self, codes: Array) -> dict[int, Any]:
        is_wanted, texts = np.bincount(codes) > 0, dict[int, Any]()
        for span, pack in self._packs.items():
            if places := np.flatnonzero(is_wanted[span.start : span.stop]).tolist():
                unpacked = marshal.loads(pack)
                texts |= {span[place]: unpacked[place] for place in places}
        return texts

    def cells(self) -> list[Any]:
        return list(map(self._texts_of(self._codes).__getitem__, self._codes.tolist()))

    def each(self, function: Callable[[Any], Any], kind: Any = np.int64) -> Array:
        """Apply a function to each row's text, and return the results as an array of `kind`."""
        return np.asarray(np.fromiter(map(function, self.texts()), kind)[self._codes])

    def all_as(self, kind: Any) -> Array | None:
        """Convert all the rows quickly to a numpy type, or return None if any text fails."""
        try:
            with warnings.catch_warnings(action="error"):
                parts = [np.array(marshal.loads(texts), kind) for texts in self._packs.values()]
        except (ValueError, OverflowError, Warning):
            return None
        return np.asarray(np.concatenate(parts)[self._codes])

    def read(self, reader: Callable[[Any], int]) -> Array:
        """Read each row's text with `reader`, giving UNREADABLE where it raises an error."""

        def attempt(text: Any) -> int:
            try:
                return reader(text)
            except OddsError:
                return UNREADABLE

        return self.each(attempt)

    @cached_property
    def tally(self) -> Counter[str]:
        """The number of rows with each text that is not blank. Very many texts are sampled."""
        counts = np.bincount(self._codes)
        present = np.flatnonzero(counts)
        tally: Counter[str] = Counter()
        for code, text in self._texts_of(present[spread(len(present), _MOST_TALLIED)]).items():
            if not is_blank(text):
                tally[text] += int(counts[code])
        return tally

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the rows that are not blank whose text passes the test."""
        passing = sum(rows for text, rows in self.tally.items() if test(text))
        return passing / (self.tally.total() or 1)

    @staticmethod
    def joined(columns: Sequence["Column"]) -> "Column":
        """Combine columns into one, whose text in each row is the tuple of their cells."""
        codes = np.zeros(len(columns[0]._codes), np.int64)
        for column in columns:
            keys = codes * (int(column._codes.max(initial=0)) + 1) + column._codes
            _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        cells = (column.only(firsts).cells() for column in columns)
        return Column.of(list(zip(*cells, strict=True))).only(codes)


class _GrowingColumn:
    def __init__(self, blank_rows: int) -> None:
        self.code_of: defaultdict[str, int] | None = defaultdict(count().__next__)
        self.packs: dict[range, bytes] = {}
        self.blocks: list[Array] = []
        self.rows = self.packed = 0
        self.extend([""] * blank_rows)

    def extend(self, cells: Sequence[str]) -> None:
        if (code_of := self.code_of) is None:
            self.blocks.append(np.arange(len(cells), dtype=np.int32) + self.packed)
            self._pack(cells)
            return
        # Twice as quick as numpy's fromiter. Only with several keys does itemgetter give a tuple.
        numbers = itemgetter(*cells)(code_of) if cells[1:] else [code_of[cell] for cell in cells]
        codes = np.frombuffer(struct.pack(f"{len(cells)}i", *numbers), np.int32)
        self.blocks.append(codes.astype(np.min_scalar_type(codes.max(initial=0))))
        # Ids and balances seldom repeat, so to remember them would only take time and memory.
        self.rows += len(cells)
        if len(code_of) > _MOST_REMEMBERED or len(code_of) > 0.8 * self.rows > 10_000:
            self._stop_remembering()

    def _pack(self, texts: Sequence[str]) -> None:
        self.packs[range(self.packed, self.packed + len(texts))] = marshal.dumps(tuple(texts))
        self.packed += len(texts)

    def _stop_remembering(self) -> None:
        self._pack(list(self.code_of or ()))
        self.code_of = None

    def finished(self) -> Column:
        self._stop_remembering()
        codes, self.blocks = np.concatenate(self.blocks), []
        return Column(self.packs, codes)


@dataclass(frozen=True)
class Table:
    """A log's header and columns of text. Each of its arrays has an entry for each row."""

    origin: Origin
    header: tuple[str, ...]
    header_line: int  # 0 if the file has no header row
    columns: list[Column]
    lines: Array
    continues: Array  # whether the row is of the same JSON record as the one above
    widths: Array  # how many cells the row has, if it stops short
    misfits: dict[int, list[str]]  # by line: rows that are too long, or could not be split
    uncomputed: list[Uncomputed]

    def only(self, rows: Array | slice) -> "Table":
        arrays = {name: getattr(self, name)[rows] for name in ("lines", "continues", "widths")}
        return replace(self, columns=[column.only(rows) for column in self.columns], **arrays)

    def head(self) -> "Table":
        """Copy the first 20 rows, so that the memory of the others can be freed."""
        some = self.only(np.arange(min(len(self.lines), 20)))
        return replace(some, columns=[Column.of(column.cells()) for column in some.columns])

    def rows(self) -> Iterator[list[str]]:
        """Yield each row as the file has it, even if it is shorter or longer than the header."""
        cells = (column.cells() for column in self.columns)
        for line, width, *row in zip(self.lines.tolist(), self.widths, *cells, strict=True):
            yield self.misfits.get(line, row[:width])

    def name_of(self, place: int) -> str:
        """Return a column's heading, or its number if the heading is empty or a repeat."""
        heading = self.header[place]
        return heading if heading and heading not in self.header[:place] else str(place + 1)


def table_of(blocks: Iterable[Rows], origin: Origin) -> Table:
    growing: list[_GrowingColumn] = []
    lines, continues, widths = ([np.zeros(0, kind)] for kind in (np.int32, bool, np.int16))
    uncomputed: list[Uncomputed] = []
    misfits, block = {}, Rows([], [])
    for block in blocks:
        width, rows = len(block.header), block.rows
        # A JSON key may first appear late in the file.
        growing += [_GrowingColumn(sum(map(len, lines))) for _ in range(len(growing), width)]
        widths.append(np.full(len(rows), _FULL_WIDTH, np.int16))
        if set(map(len, rows)) - {width} or not width:
            for at, (line, row) in enumerate(zip(block.lines, rows, strict=True)):
                if isinstance(row, BrokenRow) or "".join(row[width:]).strip():
                    misfits[line] = row
                elif len(row) < width:
                    widths[-1][at] = len(row)
            rows = [[*row, *[""] * width][:width] for row in rows]
        for column, cells in zip(growing, zip(*rows, strict=True), strict=False):
            column.extend(cells)
        lines.append(np.array(block.lines, np.int32))
        continues.append(np.array(block.continues or np.zeros(len(rows)), bool))
        uncomputed += block.uncomputed
    columns = [column.finished() for column in growing]
    by_row = np.concatenate(lines), np.concatenate(continues), np.concatenate(widths)
    return Table(origin, block.header, block.header_line, columns, *by_row, misfits, uncomputed)
