"""Reads delimited text into blocks of rows, the form that every kind of table is read into."""

import csv
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from exact_odds.errors import InputError
from exact_odds.reading import MAX_COLUMNS, over_limit

BLOCK_ROWS = 2_048
SAMPLE_ROWS = 60

Score = Callable[[list[list[str]]], int]  # how much some rows look like the table that is wanted
# A tie goes to the earlier: commas and spaces also turn up inside cells.
_DELIMITERS = "\t;|, "
_MAX_LINES_IN_A_ROW = 20
_SAMPLED_CHARACTERS = 5_000
_DECORATION = re.compile(r"(```\w*|[-|:+= ]*---[-|:+= ]*)\s*")  # left by pasting from Markdown
_csv_reader = partial(csv.reader, skipinitialspace=True)


class Uncomputed(NamedTuple):
    """The place of a workbook formula with no saved result. The row itself holds "" there."""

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
    continues: Sequence[bool] = ()  # whether each row is from the same record as the one above


class BrokenRow(list[str]):
    """An empty row that stands for one that could not be split into cells. `reason` says why."""

    def __init__(self, reason: str) -> None:
        super().__init__()
        self.reason = reason


def delimited_blocks(text: Iterator[str], score: Score) -> Iterator[Rows]:
    lines = list(islice(text, BLOCK_ROWS))
    if declared := re.match(r'"?sep=([^"\n])"?\s*$', lines[0] if lines else "", re.IGNORECASE):
        delimiter, lines[0] = declared[1], "\n"
    else:
        sample = [line[:_SAMPLED_CHARACTERS] for line in lines if line.strip()][:SAMPLE_ROWS]

        def fit(candidate: str) -> tuple[int, bool]:
            rows = [_split_leniently(line, candidate) for line in sample]
            return score(rows), any(row[1:] for row in rows)

        delimiter = max(_DELIMITERS, key=fit)
    first = 1
    while lines:
        if max(map(len, lines)) >= MAX_COLUMNS:
            for number, line in enumerate(lines, first):
                if len(_split_leniently(line, delimiter)) > MAX_COLUMNS:
                    raise over_limit(f"line {number}", MAX_COLUMNS, "columns")
        for at in {*range(min(len(lines), SAMPLE_ROWS)), len(lines) - 1}:
            lines[at] = "\n" if _DECORATION.fullmatch(lines[at]) else lines[at]
        try:
            rows = list(_csv_reader(lines, delimiter=delimiter, strict=True))
        except csv.Error:
            rows = []
        size = len(lines)
        if len(rows) == size:
            yield Rows(range(first, first + size), rows)
            used = size
        else:
            # Some cell spans lines, or has a stray quote. The last row may end past the block.
            lines += islice(text, _MAX_LINES_IN_A_ROW)
            used, rows, starts = 0, [], []
            while used < size:
                row, taken = _next_row(lines[used : used + _MAX_LINES_IN_A_ROW], delimiter)
                rows.append(row)
                starts.append(first + used)
                used += taken
            yield Rows(starts, rows)
        first += used
        lines = lines[used:] + list(islice(text, BLOCK_ROWS))


def _split_leniently(line: str, delimiter: str) -> list[str]:
    try:
        return next(_csv_reader([line.rstrip("\n")], delimiter=delimiter), [])
    except csv.Error as error:
        return BrokenRow(f"cannot split the row into cells ({error}).")


def _next_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """Split the first row, and count its lines. A stray quote does not swallow later rows."""
    reader = _csv_reader(lines, delimiter=delimiter, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return _split_leniently(lines[0], delimiter), 1
