"""CSV: one table, in which every row also states the assumptions."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace

from exact_odds.document import Document
from exact_odds.document.figures import Figure, Style, is_number

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-]\d*([.,]\d*)?([eE][+-]?\d+)?%?")


def as_literal(text: str) -> str:
    """Mark a user's text so that no spreadsheet runs it as a formula."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def cell_text(figure: Figure, style: Style) -> str:
    return style.text(figure) if is_number(figure) else as_literal(style.text(figure))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    lines: list[str] = []
    # The writer quotes a cell that holds "\r" only if its own lines end in one.
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join([line[:-2] + "\n" for line in lines])


def write(document: Document, style: Style) -> Iterator[str]:
    columns, rows = document.flat_table()
    yield csv_text([list(map(as_literal, columns))])
    for row in rows:
        yield csv_text([[cell_text(figure, style) for figure in row]])
