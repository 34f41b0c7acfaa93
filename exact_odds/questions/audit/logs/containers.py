"""Opens whatever a log comes in, and finds the part of it that holds the coups."""

import gzip
import lzma
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO

from exact_odds.errors import InputError
from exact_odds.questions.audit.logs.databases import parquet_blocks, sqlite_blocks
from exact_odds.questions.audit.logs.log import Layout, Log
from exact_odds.questions.audit.logs.nested import json_blocks
from exact_odds.questions.audit.logs.parts import chosen_part
from exact_odds.questions.audit.logs.texts import matched_blocks, table_blocks, table_score
from exact_odds.reading.blocks import Rows
from exact_odds.reading.delimited import delimited_blocks
from exact_odds.reading.files import as_text, lines_of
from exact_odds.reading.limits import MAX_UNPACKED_BYTES, over_limit
from exact_odds.reading.records import looks_like_json
from exact_odds.reading.tables import is_workbook
from exact_odds.reading.workbooks import Workbook
from exact_odds.wording import Phrase

_PACKINGS = {b"\x1f\x8b": ("gzip", gzip), b"\xfd7zXZ\0": ("xz", lzma)}
_SQLITE, _PARQUET = b"SQLite format 3\0", b"PAR1"


def _head(stream: BinaryIO) -> bytes:
    head = stream.read(len(_SQLITE))
    stream.seek(0)
    return head


@contextmanager
def unpacked(stream: BinaryIO) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        for magic, (name, module) in _PACKINGS.items():
            if _head(stream).startswith(magic):
                packed, stream = module.open(stream), stack.enter_context(TemporaryFile())
                _unpack(packed, stream, name)
        yield stream


def _unpack(packed: BinaryIO, spool: BinaryIO, name: str) -> None:
    while True:
        try:
            chunk = packed.read(1 << 20)
        except (gzip.BadGzipFile, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"cannot unpack it as {name} ({error}). Pack it again.") from None
        if not chunk:
            spool.seek(0)
            return
        spool.write(chunk)
        if spool.tell() > MAX_UNPACKED_BYTES:
            raise over_limit("unpacked, it", MAX_UNPACKED_BYTES, "bytes", "Unpack it first.")


def blocks_in(stream: BinaryIO, layout: Layout, log: Log) -> Generator[Rows, None, None]:
    stream.seek(0)
    head = _head(stream)
    if head == _SQLITE:
        _read_as("SQLite", layout, log, has_parts=True)
        yield from sqlite_blocks(stream, layout, log)
    elif head.startswith(_PARQUET):
        _read_as("Parquet", layout, log)
        yield from parquet_blocks(stream)
    elif is_workbook(stream):
        _read_as("a workbook", layout, log, has_parts=True)
        yield from table_blocks(_sheet_blocks(stream, layout, log), layout, log)
    else:
        text = as_text(stream)
        try:
            yield from _text_blocks(text, layout, log)
        finally:
            text.detach()  # or it would close the stream, which may be read again


def _text_blocks(text: TextIO, layout: Layout, log: Log) -> Iterator[Rows]:
    start = text.read(4_096)
    text.seek(0)
    if layout.pattern is not None:
        _read_as("text", layout, log)
        yield from matched_blocks(lines_of(text), layout.pattern, log)
    elif looks_like_json(start):
        _read_as("JSON", layout, log, has_parts=True)
        yield from json_blocks(text, layout, log)
    else:
        _read_as("delimited text", layout, log)
        yield from table_blocks(delimited_blocks(lines_of(text), table_score(layout)), layout, log)


def _read_as(name: str, layout: Layout, log: Log, *, has_parts: bool = False) -> None:
    log.format = name
    if layout.rows is not None and not has_parts:
        raise InputError(
            Phrase("{rows} names a sheet, a table or a JSON path, and this is {}. Drop it.", name)
        )
    if layout.pattern is not None and name != "text":
        raise InputError(Phrase("{pattern} is for free text, and this is {}. Drop it.", name))


def _sheet_blocks(stream: BinaryIO, layout: Layout, log: Log) -> Iterator[Rows]:
    book, samples = Workbook(stream), {}
    for title in book.titles:
        raw = next(book.blocks(title), Rows([], []))
        try:
            sample = next(table_blocks(iter([raw]), layout, Log()))
        except InputError:
            sample = raw
        # Its header may be a coup, and so is judged with the rest.
        samples[title] = sample._replace(rows=sample.rows or raw.rows)
    return book.blocks(chosen_part(samples, layout, "sheet", log))
