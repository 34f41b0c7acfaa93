"""xlsx workbooks, as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from exact_odds.errors import InputError, extra, quoted, warn
from exact_odds.inputs.blocks import BLOCK_ROWS, SAMPLE_ROWS, Rows, Score


def workbook_blocks(stream: BinaryIO, score: Score) -> Iterator[Rows]:
    with extra("report", "reading a workbook"):
        from openpyxl import load_workbook
    with _reading():
        sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
        scores = [score(list(islice(_rows(sheet), SAMPLE_ROWS))) for sheet in sheets]
        best = scores.index(max(scores))
    if rivals := [
        s.title for at, s in enumerate(sheets) if at != best and 2 * scores[at] > scores[best]
    ]:
        warn(
            f"read the sheet {quoted(sheets[best].title)} and not {', '.join(map(quoted, rivals))}."
            " To read another, save it as a file of its own."
        )
    rows, first = _rows(sheets[best]), 1
    while True:
        with _reading():
            block = list(islice(rows, BLOCK_ROWS))
        if not block:
            return
        yield Rows(range(first, first + len(block)), block)
        first += len(block)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            yield
    except Exception as error:  # a damaged archive fails in zipfile, XML or openpyxl alike
        raise InputError(
            f"cannot read it as a workbook ({quoted(error)}). Save it again as xlsx or CSV."
        ) from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record too small a size
    for row in sheet.iter_rows(values_only=True):
        yield [_text(value) for value in row]


def _text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits. The extra 0 keeps 1.125 from reading as thousands.
        text = f"{value:.15g}"
        return text + "0" if text[-4:-3] == "." else text
    return "" if value is None else str(value)
