"""Rows of text cells, which every kind of table is read into, and the reader of delimited text."""

import csv
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from exact_odds.errors import InputError
from exact_odds.reading import MAX_COLUMNS, over_limit

BLOCK_ROWS = 2_048
SAMPLE_ROWS = 60

Key = TypeVar("Key")
Value = TypeVar("Value")
Score = Callable[[list[list[str]]], int]
# A tie goes to the earlier: commas and spaces also turn up inside cells.
_DELIMITERS = "\t;|, "
_MAX_LINES_IN_A_ROW = 20
_SAMPLED_CHARACTERS = 5_000
_DECORATION = re.compile(r"(```\w*|[-|:+= ]*---[-|:+= ]*)\s*")  # left by pasting from Markdown


class Uncomputed(NamedTuple):
    """A workbook's formula that has no result yet. In its row it stands as an empty cell."""

    line: int
    column: int
    name: str


def check_computed(cells: Iterable[Uncomputed], columns: Container[int] | None = None) -> None:
    for cell in cells:
        if columns is None or cell.column in columns:
            raise InputError(
                f"cell {cell.name} holds a formula that was never computed."
                " Open the file in a spreadsheet, recalculate and save it."
            )


class Rows(NamedTuple):
    lines: Sequence[int]  # where each row starts in its file, from 1
    rows: list[list[str]]
    header: tuple[str, ...] = ()
    header_line: int = 0  # 0 for JSON, whose keys are the header
    uncomputed: Sequence[Uncomputed] = ()
    continues: Sequence[bool] = ()  # for each row: whether it is of the same record as the last


class BrokenRow(list[str]):
    """A row that could not be split into cells. It has none, only the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


class Memo(dict[Key, Value]):
    """A function's results, by argument. Cells repeat, and `map` over a dict runs at C speed."""

    def __init__(self, function: Callable[[Key], Value], most: int = 100_000) -> None:
        super().__init__()
        self.function, self.most = function, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.function(key)
        return value


def delimited_blocks(text: Iterator[str], score: Score) -> Iterator[Rows]:
    lines = list(islice(text, BLOCK_ROWS))
    if declared := re.match(r'"?sep=([^"\n])"?\s*$', lines[0] if lines else "", re.IGNORECASE):
        delimiter, lines[0] = declared[1], "\n"
    else:
        sample = [line[:_SAMPLED_CHARACTERS] for line in lines if line.strip()][:SAMPLE_ROWS]

        def fit(candidate: str) -> tuple[int, bool]:
            rows = [_lenient(line, candidate) for line in sample]
            return score(rows), any(row[1:] for row in rows)

        delimiter = max(_DELIMITERS, key=fit)
    first = 1
    while lines:
        if max(map(len, lines)) >= MAX_COLUMNS:
            for number, line in enumerate(lines, first):
                if len(_lenient(line, delimiter)) > MAX_COLUMNS:
                    raise over_limit(f"line {number}", MAX_COLUMNS, "columns")
        for at in {*range(min(len(lines), SAMPLE_ROWS)), len(lines) - 1}:
            lines[at] = "\n" if _DECORATION.fullmatch(lines[at]) else lines[at]
        try:
            rows = list(_reader(lines, delimiter, strict=True))
        except csv.Error:
            rows = []
        numbers: Sequence[int] = range(first, first + len(lines))
        used = len(lines)
        if len(rows) != used:
            # Some cell spans lines, or has a stray quote. The last row may end past the block.
            size, used, rows, starts = used, 0, [], []
            lines += islice(text, _MAX_LINES_IN_A_ROW)
            while used < size:
                row, taken = _next_row(lines[used : used + _MAX_LINES_IN_A_ROW], delimiter)
                rows.append(row)
                starts.append(first + used)
                used += taken
            numbers = starts
        yield Rows(numbers, rows)
        first += used
        lines = lines[used:] + list(islice(text, BLOCK_ROWS))


def _reader(lines: list[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _lenient(line: str, delimiter: str) -> list[str]:
    try:
        return next(_reader([line.rstrip("\n")], delimiter, strict=False), [])
    except csv.Error as error:
        return BrokenRow(f"cannot split the row into cells ({error}).")


def _next_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """The first row, and the lines that it takes. A stray quote must not swallow later rows."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return _lenient(lines[0], delimiter), 1
