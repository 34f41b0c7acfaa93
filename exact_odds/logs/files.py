"""Opens whatever a log comes in, and finds the part of it that holds the coups."""

import gzip
import lzma
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from itertools import count
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, BinaryIO, TextIO

from exact_odds.errors import InputError, extra, located
from exact_odds.logs.layout import Layout
from exact_odds.logs.nested import blocks_of_coups, chosen_part, json_blocks
from exact_odds.logs.table import Leftover, Origin, Table, table_of
from exact_odds.logs.texts import matched_blocks, refuse_other_text, table_blocks, table_score
from exact_odds.reading import MAX_UNPACKED_BYTES, over_limit
from exact_odds.reading.blocks import BLOCK_ROWS, Rows, delimited_blocks
from exact_odds.reading.files import Source, as_text, lines_of, open_bytes, shown_name
from exact_odds.reading.frames import frame_or_none
from exact_odds.reading.records import cell_text, json_values, looks_like_json
from exact_odds.reading.tables import is_workbook
from exact_odds.reading.workbooks import Workbook
from exact_odds.wording import named, quoted

_PACKINGS = {b"\x1f\x8b": ("gzip", gzip), b"\xfd7zXZ\0": ("xz", lzma)}
_SQLITE, _PARQUET = b"SQLite format 3\0", b"PAR1"
LogSource = Source | Iterable[Mapping[str, Any]]  # or a frame
_FORMATS_BY_OPTION = {
    "rows": "a workbook, a database or JSON",
    "select": "JSON",
    "pattern": "free text",
    "no_header": "a table in text or in a workbook",
}
# A view or a virtual table is a program of the file's author, so neither is read.
_TABLES = """SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0
    AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"""


def about_log(source: LogSource) -> AbstractContextManager[None]:
    """Put the log's name in front of any error raised inside."""
    return located(shown_name(source) if isinstance(source, str | os.PathLike) else "the log")


def table_in(source: LogSource, layout: Layout) -> Table:
    """Read a log from any supported file, frame or list of mappings into one table of text."""
    origin = Origin()
    if layout.select is not None:
        origin.leftovers[Leftover("selection", "what the selection leaves out", True)] = 0
    if not isinstance(source, str | os.PathLike):
        with about_log(source):
            return table_of(_given_blocks(source, layout, origin), origin)
    with open_bytes(source) as stream, about_log(source), ExitStack() as spools:
        for magic, (name, module) in _PACKINGS.items():
            if _head(stream).startswith(magic):
                packed, stream = module.open(stream), spools.enter_context(TemporaryFile())
                _unpack(packed, stream, name)
        return table_of(_blocks_in(stream, layout, origin), origin)


def _given_blocks(source: Any, layout: Layout, origin: Origin) -> Iterator[Rows]:
    """Turn a data frame, or an iterable of mappings, into blocks of rows."""
    has_named_index = getattr(getattr(source, "index", None), "name", None) is not None
    if (frame := frame_or_none(source.reset_index() if has_named_index else source)) is not None:
        source = frame.iter_rows(named=True)
    if isinstance(source, Mapping) or not isinstance(source, Iterable):
        raise InputError("it is neither a path nor rows. Give a frame, or a mapping for each coup.")
    _read_as("rows", layout, origin, "select")
    if layout.select is not None:
        return json_blocks(False, iter([(1, list(source))]), layout, origin)
    return blocks_of_coups(enumerate(source, 1))


def _head(stream: BinaryIO) -> bytes:
    head = stream.read(len(_SQLITE))
    stream.seek(0)
    return head


def _unpack(packed: BinaryIO, spool: BinaryIO, name: str) -> None:
    try:
        while chunk := packed.read(1 << 20):
            spool.write(chunk)
            if spool.tell() > MAX_UNPACKED_BYTES:
                raise over_limit("unpacked, it", MAX_UNPACKED_BYTES, "bytes", "Unpack it first.")
    except (gzip.BadGzipFile, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot unpack it as {name} ({error}). Pack it again.") from None
    spool.seek(0)


def _blocks_in(stream: BinaryIO, layout: Layout, origin: Origin) -> Iterator[Rows]:
    head = _head(stream)
    origin.has_lines = not head.startswith((_SQLITE, _PARQUET))
    if head == _SQLITE:
        _read_as("SQLite", layout, origin, "rows")
        yield from sqlite_blocks(stream, layout, origin)
    elif head.startswith(_PARQUET):
        _read_as("Parquet", layout, origin)
        yield from parquet_blocks(stream)
    elif is_workbook(stream):
        _read_as("a workbook", layout, origin, "rows", "no_header")
        yield from table_blocks(_sheet_blocks(stream, layout, origin), layout, origin)
    else:
        with as_text(stream) as text:
            yield from _text_blocks(text, layout, origin)


def _text_blocks(text: TextIO, layout: Layout, origin: Origin) -> Iterator[Rows]:
    if layout.pattern is not None:
        _read_as("text, by a pattern", layout, origin, "pattern")
        return matched_blocks(lines_of(text), layout.pattern, origin)
    refuse_other_text(start := text.read(4_096))
    text.seek(0)
    if looks_like_json(start):
        _read_as("JSON", layout, origin, "rows", "select")
        return json_blocks(*json_values(text, layout.select is not None), layout, origin)
    _read_as("delimited text", layout, origin, "no_header")
    blocks = delimited_blocks(lines_of(text), lambda rows: table_score(rows, layout))
    return table_blocks(blocks, layout, origin)


def _read_as(name: str, layout: Layout, origin: Origin, *fitting: str) -> None:
    """Record the file's format, and refuse options for other formats: all but those `fitting`."""
    origin.format = name
    for keyword, kind in _FORMATS_BY_OPTION.items():
        if getattr(layout, keyword) and keyword not in fitting:
            advice = "drop {}: it is for {}, and this is {}."
            raise InputError.phrased(advice, named(keyword), kind, name)


def _sheet_blocks(stream: BinaryIO, layout: Layout, origin: Origin) -> Iterator[Rows]:
    book, samples = Workbook(stream), {}
    for title in book.titles:
        raw = next(book.blocks(title), Rows([], []))
        try:
            sample = next(table_blocks(iter([raw]), layout, Origin()))
        except InputError:
            sample = raw
        # Its header may be a coup, and so is judged with the rest.
        samples[title] = sample._replace(rows=sample.rows or raw.rows)
    return book.blocks(chosen_part(samples, layout, "sheet", origin))


@contextmanager
def _connected(stream: BinaryIO) -> Iterator[sqlite3.Connection]:
    """Connect to a copy of the database, since reading one in WAL mode leaves files beside it."""
    with TemporaryDirectory() as folder:
        with open(copy := os.path.join(folder, "log"), "wb") as file:
            shutil.copyfileobj(stream, file)
        for journal in ("-wal", "-journal") if isinstance(stream.name, str) else ():
            if os.path.exists(source := os.path.realpath(stream.name) + journal):
                shutil.copyfile(source, copy + journal)
        with closing(sqlite3.connect(copy)) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database


def sqlite_blocks(stream: BinaryIO, layout: Layout, origin: Origin) -> Iterator[Rows]:
    try:
        with _connected(stream) as database:
            names = [name for (name,) in database.execute(_TABLES).fetchall()]
            if not names:
                raise InputError("the database has no tables. Check the file.")
            samples = {name: next(_sqlite_rows(database, name)) for name in names}
            table = chosen_part(samples, layout, "table", origin)
            origin.format = f"SQLite (the table {quoted(table)})"
            yield from _sqlite_rows(database, table)
    except sqlite3.Error as error:
        raise InputError(f"cannot read it as SQLite ({error}). Export it as CSV.") from None


def _sqlite_rows(database: sqlite3.Connection, name: str) -> Iterator[Rows]:
    cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
    header = tuple(column[0] for column in cursor.description)
    for first in count(1, BLOCK_ROWS):
        rows = [list(map(cell_text, row)) for row in cursor.fetchmany(BLOCK_ROWS)]
        yield Rows(range(first, first + len(rows)), rows, header)
        if len(rows) < BLOCK_ROWS:
            return


def parquet_blocks(stream: BinaryIO) -> Iterator[Rows]:
    with extra("parquet", "reading Parquet"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

    def plain(kind: Any) -> Any:
        """Choose the Arrow type to which a column is cast before Python reads it.

        As text, a 32-bit 41.8 stays 41.8. As a number, a time needs no database of time zones.
        """
        if pa.types.is_struct(kind):
            return pa.struct([field.with_type(plain(field.type)) for field in kind])
        if pa.types.is_list(kind):
            return pa.list_(plain(kind.value_type))
        if pa.types.is_temporal(kind):
            return pa.int64() if kind.bit_width == 64 else pa.int32()
        return pa.string() if kind == pa.float32() else kind

    try:
        file = ParquetFile(stream)
        kinds = pa.schema(field.with_type(plain(field.type)) for field in file.schema_arrow)
        batches = file.iter_batches(BLOCK_ROWS, use_threads=False)
        rows = (row for batch in batches for row in batch.cast(kinds).to_pylist())
        yield from blocks_of_coups(enumerate(rows, 1))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read it as Parquet ({quoted(error)}). Save it again.") from None
