"""CSV, TSV and their relatives."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from exact_odds.reading.blocks import BLOCK_ROWS, SAMPLE_ROWS, BrokenRow, Rows, Score
from exact_odds.reading.limits import MAX_COLUMNS, over_limit

# A tie goes to the earlier: commas and spaces also turn up inside cells.
_DELIMITERS = "\t;|, "
_MAX_LINES_IN_A_ROW = 20
_SAMPLED_CHARACTERS = 5_000
_DECORATION = re.compile(r"(```\w*|[-|:+= ]*---[-|:+= ]*)\s*")  # left by pasting from Markdown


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
