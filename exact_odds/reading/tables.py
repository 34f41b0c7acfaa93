"""Reads any table, a block of rows at a time: delimited text, a workbook or JSON records."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import BinaryIO, TextIO

from exact_odds.errors import InputError
from exact_odds.reading.blocks import SAMPLE_ROWS, Rows, Score, check_computed, delimited_blocks
from exact_odds.reading.cards import card_or_none
from exact_odds.reading.files import as_text, lines_of, refuse_sheet
from exact_odds.reading.numbers import plain_forms
from exact_odds.reading.records import looks_like_json, record_blocks

TOTAL_WORDS = {"subtotal", "total", "totals", "sum", "summe", "gesamt", "totale"}
_UNIT = re.compile(
    r"^[(\[].*[)\]]$|[$€£¥%]|\b(cards?|counts?|units?|pcs|pieces|qty|number|points?|pts|chips"
    r"|usd|eur|gbp|hkd|text|int(eger)?)\b",
    re.IGNORECASE,
)
_OTHER_KINDS = {  # by how the file starts
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp": (
        "a picture",
        "Give the figures as text.",
    ),
    rb"%PDF": ("a PDF", "Save the table as CSV or xlsx."),
    rb"\xd0\xcf\x11\xe0": ("an old Office file", "Save it as CSV or xlsx."),
    rb".{257}ustar": ("a tar archive", "Unpack it."),
    rb"\x1f\x8b|\xfd7zXZ|BZh.1AY|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": ("a packed file", "Unpack it."),
}


def words_of(heading: str) -> list[str]:
    """Split a heading into lowercase words and numbers: "playerCard_1" is player, card, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain_forms(heading))
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def is_total(cell: str) -> bool:
    """Whether a cell labels a total row or column."""
    words = set(words_of(cell))
    return bool(words & TOTAL_WORDS) and words <= TOTAL_WORDS | {"grand", "cards", "of", "all"}


def is_comment(row: list[str]) -> bool:
    """Whether a row starts with #, other than in an error (#REF!) or a number (#12)."""
    return bool(re.match(r"\s*#(?![A-Z/]{3}|\d)", row[0] if row else ""))


class Asides:
    """Sets aside empty rows, repeated headers, units and comments, noting their lines by kind."""

    def __init__(self, block: Rows, lines: dict[str, list[int]]) -> None:
        self.lines = lines
        self.headings = filled_cells(block.header)
        self._header_end = block.header_line

    def take(self, line: int, row: list[str]) -> bool:
        """Note the row's line if the row holds no data, and return whether it was noted."""
        filled = filled_cells(row)
        under_header = line == self._header_end + 1
        if not filled:
            what = "empty rows"
        elif filled == self.headings:
            what, under_header = "repeated headers", True
        elif under_header and _are_units(filled):
            what = "units rows"
        elif is_comment(row):
            what = "comments"
        else:
            return False
        if under_header:
            self._header_end = line
        self.lines.setdefault(what, []).append(line)
        return True


def filled_cells(row: Sequence[str]) -> list[str]:
    """List a row's non-empty cells in lowercase, less any marks left by joining two files."""
    return [text for cell in row if (text := cell.lower().strip(' \t\x1a\ufeff"'))]


def _are_units(cells: list[str]) -> bool:
    has_data = any(re.search(r"\d", cell) or card_or_none(cell) for cell in cells)
    return not has_data and (any(map(_UNIT.search, cells)) or set(cells) == {"-"})


def is_workbook(stream: BinaryIO) -> bool:
    """Whether the stream is a zip file, as xlsx is. Pictures, PDFs and the like are refused."""
    head = stream.read(512)
    stream.seek(0)
    for start, (kind, fix) in _OTHER_KINDS.items():
        if re.match(start, head, re.DOTALL):
            raise InputError(f"it is {kind}, which cannot be read. {fix}")
    return head.startswith(b"PK\x03\x04")


def text_blocks(text: TextIO, score: Score) -> Iterator[Rows]:
    """Read JSON or delimited text from its start. `score` rates samples, to pick a delimiter."""
    text.seek(0)
    is_json = looks_like_json(text.read(4096))
    text.seek(0)
    return record_blocks(text) if is_json else delimited_blocks(lines_of(text), score)


def raw_blocks(stream: BinaryIO, score: Score, sheet: str | None) -> Iterator[Rows]:
    """Read every row of a table, titles too. `score` picks the delimiter or the sheet."""
    if is_workbook(stream):
        from exact_odds.reading.workbooks import Workbook

        book = Workbook(stream)
        return book.blocks(book.choose(sheet, score))
    refuse_sheet(sheet)
    return text_blocks(as_text(stream), score)


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Join two header rows into one. An upper cell also heads the empty ones to its right."""
    above, merged = "", []
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        above = top.strip() or above
        merged.append(f"{above} {bottom}".strip() if bottom.strip() else top)
    return merged


def under_header(blocks: Iterator[Rows], recognized: Callable[[list[str]], int]) -> Iterator[Rows]:
    """Find a table's header, and yield the blocks of rows below it.

    The header is the row near the top in which `recognized` counts the most known headings.
    """
    first = next(blocks, Rows([], []))
    if first.header:
        yield from chain([first], blocks)
        return
    rows = first.rows
    if not (filled := [at for at, row in enumerate(rows) if "".join(row).strip()]):
        check_computed(first.uncomputed)
        raise InputError("it is empty. Give a table with a header row.")
    top = max(filled[:SAMPLE_ROWS], key=lambda at: (recognized(rows[at]), len(rows[at]) > 1, -at))
    names = rows[top]
    for upper in range(max(top - 1, 0), min(top + 1, len(rows) - 1)):
        if recognized(stacked := _stacked(*rows[upper : upper + 2])) > recognized(names):
            names, top = stacked, upper + 1
    header = tuple(cell.strip() for cell in names)
    header_line = first.lines[top]
    check_computed(cell for cell in first.uncomputed if cell.line == header_line)
    below = [cell for cell in first.uncomputed if cell.line > header_line]
    yield Rows(first.lines[top + 1 :], rows[top + 1 :], header, header_line, below)
    for block in blocks:
        yield block._replace(header=header, header_line=header_line)
